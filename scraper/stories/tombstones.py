"""Remembers the stories that were deleted for good, so that no import or feed brings them back as new."""

from collections.abc import Collection, Iterable

from scraper.models import Story, Tombstone
from scraper.parsing.items import StoryRecord
from scraper.stories.identity import digest


def create_tombstones(story_ids: Collection[int]) -> None:
    stories = Story.objects.filter(pk__in=story_ids).values_list("identity", "title", "text")
    tombstones = [Tombstone(identity=identity, content=digest(title or text)) for identity, title, text in stories]
    Tombstone.objects.bulk_create(tombstones, ignore_conflicts=True)


def find_tombstones(identities: Iterable[str]) -> dict[str, Tombstone]:
    # Most installations have no tombstones, so a cheap check saves them a query with hundreds of parameters.
    return Tombstone.objects.in_bulk(list(identities)) if Tombstone.objects.exists() else {}


def matches_tombstone(record: StoryRecord, tombstone: Tombstone) -> bool:
    """Whether the record is the deleted story. An equal identity is not enough, as two files may use the same ids."""
    return bool(record.id and record.url) or digest(record.title or record.text) == tombstone.content
