"""Removing sources and stories, in transactions short enough that everything else carries on."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.dispatch import Signal

from scraper.database.transactions import writing
from scraper.models import Sighting, Source, Story
from scraper.stories.tombstones import bury

ROWS_PER_TRANSACTION = 500

# Sent with `story_ids` inside the transaction that deletes them, so that the apps above can mend what refers to them.
deleting_stories = Signal()


def delete_stories(stories: QuerySet[Story], *, for_good: bool = False) -> int:
    """Their sightings stay, so a source that still lists them does not bring them back. `for_good` bars imports too."""
    deleted = 0
    for story_ids in _until_empty(stories):
        with writing():
            if for_good:
                bury(story_ids)
            deleting_stories.send(Story, story_ids=story_ids)
            Story.objects.filter(pk__in=story_ids).only("pk").delete()
        deleted += len(story_ids)
    return deleted


def remove_source(source: Source, *, with_stories: bool = False) -> None:
    """A story that another source also lists passes to that source instead of being deleted."""
    Source.objects.filter(pk=source.pk).update(active=False)
    for story_ids in _until_empty(source.stories.all()):
        others = Sighting.objects.filter(story__in=story_ids).exclude(source=source).exclude(source=None)
        with writing():
            for story_id, heir_id in dict(others.values_list("story", "source")).items():
                Story.objects.filter(pk=story_id).update(source=heir_id)
            left = Story.objects.filter(pk__in=story_ids, source=source)
            if with_stories:
                delete_stories(left)
            else:
                left.update(source=None)
    for sighting_ids in _until_empty(source.sightings.all()):
        with writing():
            sightings = Sighting.objects.filter(pk__in=sighting_ids)
            # Those of kept stories stay, so that adding the source again does not store them twice.
            sightings.exclude(story=None).update(source=None)
            sightings.filter(story=None).delete()
    with writing():
        source.delete()


def _until_empty(rows: QuerySet[Any]) -> Iterator[list[int]]:
    while ids := list(rows.values_list("pk", flat=True)[:ROWS_PER_TRANSACTION]):
        yield ids
