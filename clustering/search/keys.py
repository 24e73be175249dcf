"""A story's key in the index is its published time in microseconds, moved on a little when that is taken.

Both databases can then walk matches from the newest back, whatever order they were stored in, and a date filter is a
range of keys. No two stories share a key, so `before:` can continue a search in the middle of one busy second.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from django.db import connection

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
SECOND = 1_000_000
ALL_KEYS = range(-(2**61), 2**61)


def key_at(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND


def moment_of(key: int) -> datetime:
    return EPOCH + key * MICROSECOND


def allot_keys(moments: Sequence[datetime]) -> list[int]:
    """An unused key for each moment: its own microsecond if possible, and otherwise the next free one."""
    wanted = [key_at(moment) for moment in moments]
    next_free = _next_free_keys({key // SECOND for key in wanted})
    keys = []
    for key in wanted:
        second = key // SECOND
        while next_free[second] // SECOND > second:
            second += 1
            next_free = _next_free_keys({second}) | next_free
        keys.append(max(key, next_free[second]))
        next_free[second] = keys[-1] + 1
    return keys


def _next_free_keys(seconds: set[int]) -> dict[int, int]:
    starts = ",".join(f"(CAST({second * SECOND} AS bigint))" for second in seconds)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT column1, (SELECT max(key) FROM search_entry WHERE key >= column1 AND key < column1 + {SECOND})
                FROM (VALUES {starts}) AS starts"""
        )
        return {start // SECOND: start if last is None else last + 1 for start, last in cursor.fetchall()}
