"""Array types, and the operations that let a whole batch be handled at once instead of in Python loops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[np.void]

# Rows, scores and labels share one 64-bit sort key, since sorting plain numbers is many times faster than lexsort.
_SCORE_MASK = (1 << 18) - 1
_DROPPED_SCORE_BITS = 13


def run_starts(ordered: Integers) -> Integers:
    """Where each run of equal values begins."""
    is_start = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def run_lengths(starts: Integers, total: int) -> Integers:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def places_in_runs(lengths: Integers) -> Integers:
    """Each element's position within its run: 0, 1, 2, 0, 1 for runs of lengths 3 and 2."""
    places: Integers = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return places


def group_by(keys: Integers) -> tuple[Integers, Integers, Integers]:
    """The distinct keys in order, the order that sorts the keys, and the group of each key once sorted.

    Keys have at most 38 bits, and there are at most 2**26 of them.
    """
    packed = keys.astype(np.uint64) << 26 | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    ordered = (packed >> 26).view(np.int64)
    starts = run_starts(ordered)
    groups = np.repeat(np.arange(len(starts)), run_lengths(starts, len(keys)))
    return ordered[starts], (packed & (1 << 26) - 1).view(np.int64), groups


def best_in_rows(
    rows: Integers, scores: Floats, labels: Integers, limit: int
) -> tuple[Integers, Integers, Integers, Floats]:
    """The `limit` highest scores of each row, as rows, ranks, labels and scores rounded to three digits.

    Rows are below 2**14 and scores are not negative. Ties go to the lower label, so the input's order does not matter.
    """
    falling = _SCORE_MASK - (scores.astype(np.float32).view(np.uint32) >> _DROPPED_SCORE_BITS)
    packed = rows.astype(np.uint64) << 50 | falling.astype(np.uint64) << 32 | labels.astype(np.uint64)
    packed.sort()
    starts = run_starts(packed >> 50)
    lengths = np.minimum(run_lengths(starts, len(packed)), limit)
    ranks = places_in_runs(lengths)
    best = packed[np.repeat(starts, lengths) + ranks]
    rounded = ((_SCORE_MASK - (best >> 32 & _SCORE_MASK)).astype(np.uint32) << _DROPPED_SCORE_BITS).view(np.float32)
    return (best >> 50).view(np.int64), ranks, (best & 0xFFFFFFFF).view(np.int64), rounded


def mix(first: Integers, second: Integers) -> Integers:
    """A 32-bit hash of each pair of 32-bit values."""
    mixed = (first.astype(np.uint32) * np.uint32(0x9E3779B1) + second.astype(np.uint32)) * np.uint32(0x85EBCA6B)
    folded: Integers = mixed ^ mixed >> 15
    return folded
