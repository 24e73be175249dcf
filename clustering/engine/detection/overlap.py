"""The terms that pairs of clusters have in common."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records, run_starts
from clustering.engine.text.analysis import VIEWS

_HALF_FLOATS = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


@dataclass
class Overlap:
    """The terms that pairs of clusters share: one entry for each shared term, in order of pair."""

    pair_count: int
    pair: Integers
    term: Integers
    own_place: Integers
    own: Floats  # the term's weight in each view, after the view is scaled to unit length
    other: Floats

    def __post_init__(self) -> None:
        self._starts = run_starts(self.pair)
        self._sharing = self.pair[self._starts]

    def total(self, values: Floats | Flags) -> Floats:
        return self._for_each_pair(np.add, values)

    def largest(self, values: Floats) -> Floats:
        return self._for_each_pair(np.maximum, values)

    def cosine(self, view: int) -> Floats:
        return self.total(self.own[view] * self.other[view])

    def _for_each_pair(self, operation: np.ufunc, values: Floats | Flags) -> Floats:
        results = np.zeros(self.pair_count, dtype=np.float32)
        results[self._sharing] = operation.reduceat(values, self._starts, dtype=np.float32)
        return results


def match_terms(own: Integers, other: Integers) -> tuple[Integers, Integers, Integers, Integers]:
    """Find the terms that each row of `own` shares with the same row of `other`.

    Returns their rows, the terms, and their columns on each side. Each term is tagged with its column and the two rows
    are sorted together, which puts shared terms next to each other.
    """
    width = own.shape[1]
    tagged = np.concatenate([own, other], axis=1) << 8
    tagged |= np.arange(2 * width, dtype=np.uint32)
    tagged.sort(axis=1)
    cells = tagged.ravel()
    found = np.flatnonzero(((cells[1:] ^ cells[:-1]) < 256) & (cells[1:] > 255))
    found = found[(found + 1) % (2 * width) > 0]  # The end of one row is no match for the start of the next.
    first, second = cells[found], cells[found + 1]
    return found // (2 * width), first >> 8, first & 255, (second & 255) - width


def weights_at(records: Records, slots: Integers, places: Integers) -> Floats:
    """`records["weights"][slots, :, places].T`, by one flat look-up, which is several times quicker."""
    fields: Any = records.dtype.fields
    weights, offset = fields["weights"]
    views, width = weights.shape
    cells = (slots * records.itemsize + offset) // 2 + places
    halves: Integers = records.view(np.uint16).take(cells + width * np.arange(views)[:, None])
    return _HALF_FLOATS.take(halves)


def find_overlap(centroids: Records, own: Integers, other: Integers) -> Overlap:
    """Compare `centroids[own]` with `centroids[other]`."""
    pair, term, own_place, other_place = match_terms(centroids["terms"][own], centroids["terms"][other])

    def unit_weights(slots: Integers, places: Integers) -> Floats:
        weights = weights_at(centroids, slots[pair], places)
        weights[:VIEWS] /= (centroids["norms"][slots].T + 1e-9).take(pair, axis=1)
        return weights

    return Overlap(len(own), pair, term, own_place, unit_weights(own, own_place), unit_weights(other, other_place))
