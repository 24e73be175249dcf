"""The clusters in memory, and an inverted index that finds each one's nearest neighbours."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering.engine.arrays import Flags, Floats, Integers, Records, best_in_rows, group_by, run_starts
from clustering.engine.detection.centroids import CENTROID, prominence
from clustering.engine.text.fingerprints import FINGERPRINT
from clustering.engine.text.frequencies import Frequencies

WINDOW_DAYS = 21
INDEXED_TERMS = 32
NEIGHBOURS = 16
LEAST_INDEX_COSINE = 0.02
COMMON_STORIES = 500
MOST_SKIPPED = 0.5
_UNINDEXED, _FREE = -1, -2


class Neighbours(NamedTuple):
    """For each cluster looked up, the nearest others and their rough cosines, best first and padded with zeros."""

    ids: Integers
    cosines: Floats


class _Segment(NamedTuple):
    """A part of the inverted index. It is never updated: a cluster that changes is indexed again in a newer segment."""

    number: int
    slots: Integers
    terms: Integers
    postings: csr_array  # a row for each term, and a column for each slot


class Pool:
    """Holds centroids in numbered slots, and finds their neighbours.

    Results depend only on which clusters are in scope, never on their slots or on how the index is split into segments.
    So a restarted writer decides just as one that kept running.
    """

    def __init__(
        self,
        dtype: np.dtype[np.void] = CENTROID,
        window_days: float = WINDOW_DAYS,
        blend: Callable[[Floats], Floats] = prominence,
    ) -> None:
        self._blend = blend
        self.centroids = np.zeros(0, dtype=dtype)
        self._window_days = window_days
        self.fingerprints: dict[int, bytes] = {}
        self._slot_of: dict[int, int] = {}
        self._ids = np.zeros(0, dtype=np.int64)
        self._days = np.zeros(0)
        self._in_scope = np.zeros(0, dtype=bool)
        self._keys = np.zeros((0, INDEXED_TERMS), dtype=np.uint32)
        self._key_weights = np.zeros((0, INDEXED_TERMS), dtype=np.float32)
        self._segment_of = np.zeros(0, dtype=np.int64)
        self._segments: list[_Segment] = []
        self._segments_made = 0

    def __contains__(self, cluster: int) -> bool:
        return cluster in self._slot_of

    def __len__(self) -> int:
        return len(self._slot_of)

    def ids(self, least_size: int = 0) -> list[int]:
        """Those that are held and have at least this size, in order."""
        held = (self._segment_of != _FREE) & (self.centroids["size"] >= least_size)
        return sorted(self._ids[held].tolist())

    def slots(self, clusters: Iterable[int]) -> Integers:
        return np.fromiter(map(self._slot_of.__getitem__, clusters), dtype=np.int64)

    def get(self, clusters: Iterable[int]) -> Records:
        return self.centroids.take(self.slots(clusters))

    def stories_of(self, cluster: int) -> list[int]:
        """The cluster's stories, reprints left out."""
        stories: list[int] = np.frombuffer(self.fingerprints[cluster], dtype=FINGERPRINT)["story"].tolist()
        return stories

    def put(self, clusters: Sequence[int], centroids: Records) -> None:
        """Add or replace clusters, and bring them into scope."""
        new = [cluster for cluster in clusters if cluster not in self._slot_of]
        self._slot_of.update(zip(new, self._free_slots(len(new)).tolist(), strict=True))
        slots = self.slots(clusters)
        self.centroids[slots] = centroids
        self._ids[slots], self._days[slots] = clusters, centroids["last_day"]
        self._in_scope[slots], self._segment_of[slots] = True, _UNINDEXED
        weights = self._blend(centroids["weights"][:, :, :INDEXED_TERMS].astype(np.float32).swapaxes(0, 1))
        self._keys[slots] = centroids["terms"][:, :INDEXED_TERMS]
        self._key_weights[slots] = weights / (np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9)

    def remove(self, clusters: Iterable[int]) -> None:
        for cluster in clusters:
            if cluster in self._slot_of:
                self._segment_of[self._slot_of.pop(cluster)] = _FREE
                self.fingerprints.pop(cluster, None)

    def renumber(self, new_ids: dict[int, int]) -> None:
        moved = [(new, self._slot_of.pop(old), self.fingerprints.pop(old)) for old, new in new_ids.items()]
        for new, slot, fingerprints in moved:
            self._slot_of[new], self._ids[slot], self.fingerprints[new] = slot, new, fingerprints

    def focus(self, first_day: float, last_day: float) -> None:
        """Limit the scope, so that only clusters whose newest story is in this period can be neighbours."""
        self._in_scope = (self._days >= first_day) & (self._days <= last_day)

    def keep_only(self, periods: Iterable[tuple[float, float]]) -> None:
        unwanted = self._segment_of != _FREE
        for first_day, last_day in periods:
            unwanted &= (self._days < first_day) | (self._days > last_day)
        self.remove(self._ids[unwanted].tolist())

    def neighbours(self, clusters: Sequence[int], frequencies: Frequencies) -> Neighbours:
        self._index_changes()
        slots = self.slots(clusters)
        found = Neighbours(np.zeros((len(slots), NEIGHBOURS), dtype=np.int64), np.zeros((len(slots), NEIGHBOURS)))
        keys, weights = self._keys[slots], self._key_weights[slots]
        cells = np.flatnonzero(_worth_looking_up(keys, weights, frequencies))
        terms, order, entry = group_by(keys.ravel()[cells])
        cells = cells[order]
        queries = csr_array((weights.ravel()[cells], (cells // INDEXED_TERMS, entry)), shape=(len(slots), len(terms)))
        hits = [self._search(segment, terms, queries) for segment in self._segments]
        rows, others, cosines = map(np.concatenate, zip(*hits, strict=True))
        near = (np.abs(self._days[others] - self._days[slots][rows]) <= self._window_days) & (others != slots[rows])
        rows, ranks, ids, cosines = best_in_rows(rows[near], cosines[near], self._ids[others[near]], NEIGHBOURS)
        found.ids[rows, ranks], found.cosines[rows, ranks] = ids, cosines
        return found

    def _search(self, segment: _Segment, terms: Integers, queries: csr_array) -> tuple[Integers, Integers, Floats]:
        places = np.searchsorted(segment.terms, terms)
        # The last row of the postings is empty, and stands for every term that the segment lacks.
        places[segment.terms[places] != terms] = len(segment.terms) - 1
        shape = (queries.shape[0], len(segment.terms))
        product = (
            csr_array((queries.data, places.astype(np.int32)[queries.indices], queries.indptr.astype(np.int32)), shape)
            @ segment.postings
        )
        strong = np.flatnonzero(product.data > LEAST_INDEX_COSINE)
        current = (self._segment_of[segment.slots] == segment.number) & self._in_scope[segment.slots]
        strong = strong[current[product.indices[strong]]]
        rows = np.repeat(np.arange(shape[0]), np.diff(np.searchsorted(strong, product.indptr)))
        return rows, segment.slots[product.indices[strong]], product.data[strong]

    def _index_changes(self) -> None:
        """Index the changed clusters in a new segment.

        It absorbs the latest segments unless they are much larger, which keeps both their number and reindexing low.
        """
        slots = np.flatnonzero(self._segment_of == _UNINDEXED)
        if not len(slots):
            return
        while self._segments and len(self._segments[-1].slots) <= max(3 * len(slots), 64):
            older = self._segments.pop()
            slots = np.concatenate([older.slots[self._segment_of[older.slots] == older.number], slots])
        cells = np.flatnonzero(self._keys[slots])
        terms, order, entry = group_by(self._keys[slots].ravel()[cells])
        cells = cells[order]
        row_starts = np.append(run_starts(entry), [len(cells)] * 2).astype(np.int32)
        postings = csr_array(
            (self._key_weights[slots].ravel()[cells], (cells // INDEXED_TERMS).astype(np.int32), row_starts),
            shape=(len(terms) + 1, len(slots)),
        )
        self._segments_made += 1
        self._segment_of[slots] = self._segments_made
        self._segments.append(_Segment(self._segments_made, slots, np.append(terms, 1 << 32), postings))

    def _free_slots(self, count: int) -> Integers:
        capacity = len(self._ids)
        if len(self) + count > capacity:
            larger = (len(self) + count) * 5 // 4 + 256
            # In place, so that growing never holds two copies.
            self.centroids.resize(larger, refcheck=False)
            for column in (self._ids, self._days, self._in_scope, self._keys, self._key_weights, self._segment_of):
                column.resize((larger, *column.shape[1:]), refcheck=False)
            self._segment_of[capacity:] = _FREE
        return np.flatnonzero(self._segment_of == _FREE)[:count]


def _worth_looking_up(keys: Integers, weights: Floats, frequencies: Frequencies) -> Flags:
    """Which terms to look up. Common ones are slow, so they are skipped unless they hold much of a cluster's weight."""
    common = frequencies.stories_with(keys) > COMMON_STORIES
    common &= (weights**2 * common).sum(axis=1, keepdims=True) < MOST_SKIPPED
    return (keys > 0) & ~common
