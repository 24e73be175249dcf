"""Remembers the stories that were deleted for good, so that no import or feed brings them back as new."""

from collections.abc import Collection, Iterable
from datetime import datetime

from scraper.models import Story, Tombstone
from scraper.parsing.article_urls import is_numbered
from scraper.parsing.items import StoryRecord
from scraper.stories.arrivals import stated_date
from scraper.stories.boilerplate import CUTS, whole_text
from scraper.stories.identity import digest, moment_key


def create_tombstones(story_ids: Collection[int]) -> None:
    stories = Story.objects.filter(pk__in=story_ids).values_list(
        "identity", "title", "text", CUTS, "published", "first_seen"
    )
    tombstones = [
        Tombstone(identity=identity, content=_content(title or whole_text(text, cuts), stated_date(*dates)))
        for identity, title, text, cuts, *dates in stories
    ]
    Tombstone.objects.bulk_create(tombstones, ignore_conflicts=True)


def find_tombstones(identities: Iterable[str]) -> dict[str, Tombstone]:
    # Most installations have no tombstones, so a cheap check saves them a query with hundreds of parameters.
    return Tombstone.objects.in_bulk(list(identities)) if Tombstone.objects.exists() else {}


def matches_tombstone(record: StoryRecord, tombstone: Tombstone) -> bool:
    """Whether the record is the deleted story. An equal identity is not enough, as two files may use the same ids."""
    if record.id and record.url and is_numbered(record.url):
        return True
    return any(_content(record.title or record.text, date) == tombstone.content for date in (record.published, None))


def _content(words: str, published: datetime | None) -> str:
    return digest(words, moment_key(published)) if published else digest(words)
