"""Deletes stories, in transactions short enough not to hold up other writers."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.dispatch import Signal

from scraper.database.transactions import writing
from scraper.models import Story
from scraper.stories.tombstones import create_tombstones

ROWS_PER_TRANSACTION = 500

# Sent with `story_ids` inside the transaction that deletes them, so that other apps can update what refers to them.
deleting_stories = Signal()


def delete_stories(stories: QuerySet[Story], *, for_good: bool = False) -> int:
    """Returns how many were deleted.

    Their sightings stay, so a source that still lists them does not bring them back. With `for_good`, tombstones
    keep imports from doing so too.
    """
    deleted = 0
    for story_ids in id_batches_until_empty(stories):
        with writing():
            if for_good:
                create_tombstones(story_ids)
            deleting_stories.send(Story, story_ids=story_ids)
            Story.objects.filter(pk__in=story_ids).only("pk").delete()
        deleted += len(story_ids)
    return deleted


def id_batches_until_empty(rows: QuerySet[Any]) -> Iterator[list[int]]:
    """The caller must take each batch out of `rows`, by deleting or changing it, or the batches never end."""
    while ids := list(rows.values_list("pk", flat=True)[:ROWS_PER_TRANSACTION]):
        yield ids
