"""Cuts a list of stories into batches whose texts fit in memory together."""

from collections.abc import Iterable, Iterator
from itertools import batched

from django.db import connection

from clustering.database.ids import id_list
from clustering.engine.text.words import LONGEST_TEXT

# Bytes tell the number of words better than characters do, since in Chinese or Thai each character gives one.
BATCH_BYTES = 8_000_000
_MOST_BYTES_READ = 4 * LONGEST_TEXT
_MEASURED_AT_ONCE = 200


def batches_by_size(story_ids: Iterable[int], most_stories: int) -> Iterator[list[int]]:
    """The ids in their order. Stories are measured only as the batches are asked for."""
    batch: list[int] = []
    total = 0
    for story_id, size in _sizes(story_ids):
        if batch and total + size > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(story_id)
        total += size
        if len(batch) == most_stories:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _sizes(story_ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    size = "length(CAST({} AS blob))" if connection.vendor == "sqlite" else "octet_length({})"
    for some in batched(story_ids, _MEASURED_AT_ONCE, strict=False):
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT id, {size.format('title')} + {size.format('text')} FROM scraper_story"
                f" WHERE id IN ({id_list(some)})"
            )
            sizes = dict(cursor.fetchall())
        yield from ((story_id, min(sizes.get(story_id, 0), _MOST_BYTES_READ)) for story_id in some)
