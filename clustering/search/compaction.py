"""Frees the space of stories that have left the index.

SQLite only notes a deletion, which takes more space, until it merges the note with the segment that has the terms.
PostgreSQL's autovacuum needs no help.
"""

from collections.abc import Iterator

from django.db import connection, transaction

from clustering.models import WriterState
from scraper.database.raw_sql import run_sql

# Compacting rewrites the whole index, so it waits until this share of it can be freed.
_WORTHWHILE_SHARE = 0.1
_PAGES_A_STEP = 500


def compact_index(whatever_it_frees: bool = False) -> Iterator[None]:
    """Yields after each short transaction. Work that is left unfinished is carried on by the next call."""
    if connection.vendor != "sqlite":
        return
    removed = WriterState.objects.values_list("removed_from_index", flat=True).first()
    if removed and (whatever_it_frees or removed >= _WORTHWHILE_SHARE * _count_entries()):
        with transaction.atomic():
            WriterState.objects.update(removed_from_index=0)
            # A negative number begins a merge of all segments, and a positive one continues it.
            _merge(-_PAGES_A_STEP)
    while _merge(_PAGES_A_STEP):
        yield


def _count_entries() -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute("SELECT count(*) FROM search_entry").fetchone()[0])


@transaction.atomic
def _merge(pages: int) -> bool:
    """Whether there was anything to merge. FTS5 documents this way to tell."""
    before = connection.connection.total_changes
    run_sql("INSERT INTO search_terms (search_terms, rank) VALUES ('merge', %s)", pages)
    return bool(connection.connection.total_changes - before >= 2)
