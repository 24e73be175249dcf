"""Removes a source, in transactions short enough not to hold up other writers."""

from scraper.database.transactions import writing
from scraper.models import Sighting, Source, Story
from scraper.stories.removal import delete_stories, id_batches_until_empty


def remove_source(source: Source, *, with_stories: bool = False) -> int:
    """Returns how many stories were deleted. One that another source also lists passes to that source instead."""
    Source.objects.filter(pk=source.pk).update(active=False)
    deleted = 0
    for story_ids in id_batches_until_empty(source.stories.all()):
        others = Sighting.objects.filter(story__in=story_ids).exclude(source=source).exclude(source=None)
        with writing():
            for story_id, other_source_id in dict(others.values_list("story", "source")).items():
                Story.objects.filter(pk=story_id).update(source=other_source_id)
            left = Story.objects.filter(pk__in=story_ids, source=source)
            if with_stories:
                deleted += delete_stories(left)
            else:
                left.update(source=None)
    for sighting_ids in id_batches_until_empty(source.sightings.all()):
        with writing():
            sightings = Sighting.objects.filter(pk__in=sighting_ids)
            # The sightings of kept stories stay, so that adding the source again does not store them twice.
            sightings.exclude(story=None).update(source=None)
            sightings.filter(story=None).delete()
    with writing():
        source.delete()
    return deleted
