"""How stories in order of time are cut into batches."""

from bisect import bisect_right
from collections.abc import Sequence

BATCH_SIZE = 1000
# A batch's candidates must all fit in memory together, and the clusters of a sparse archive span years.
_BATCH_DAYS = 14


def batch_length(days: Sequence[float]) -> int:
    """How many of these stories, which are in order of time, go into the next batch."""
    return min(bisect_right(days, days[0] + _BATCH_DAYS), BATCH_SIZE) if days else 0
