"""The features that the scorer is given for a pair of clusters."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records, run_starts
from clustering.engine.detection.centroids import SHARE
from clustering.engine.text.analysis import BODY, LEAD, NAMES, TITLE, VIEWS
from clustering.engine.text.frequencies import Frequencies

_YOUNG_ARCHIVE = 20
_HALF_FLOATS = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
_VIEW_NAMES = {BODY: "body", LEAD: "lead", NAMES: "names", TITLE: "title"}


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


def describe_pairs(
    centroids: Records,
    own: Integers,
    other: Integers,
    overlap: Overlap,
    asker: Integers,
    neighbour_cosines: Floats,
    frequencies: Frequencies,
) -> dict[str, Floats]:
    """The features of each pair. `asker` has, for each pair, the row of `neighbour_cosines` for its own cluster."""
    features = _similarities(overlap)
    features |= _specificity(overlap, centroids["size"][own], centroids["size"][other], frequencies)
    features |= describe_rivalry(features["body cosine"] + features["lead cosine"], asker, neighbour_cosines)
    for side, slots in (("own", own), ("other", other)):
        # Exact sizes and lengths would tell the scorer which training set it is in, and fail on other news.
        features[f"{side} smallness"] = 1 / centroids["size"][slots]
        features[f"{side} tightness"] = centroids["norms"][slots, LEAD]
    # In a young archive every term looks rare, and every neighbour looks like the only one.
    features["youth"] = _YOUNG_ARCHIVE / (_YOUNG_ARCHIVE + frequencies.stories_in(centroids["language"][own]))
    features["mean similarity"] = features["lead cosine"] * features["own tightness"] * features["other tightness"]

    first, mean, last = (centroids[field] for field in ("first_day", "mean_day", "last_day"))
    features["days between"] = np.log1p(np.maximum(first[own] - last[other], first[other] - last[own]).clip(0))
    features["days between means"] = np.log1p(np.abs(mean[own] - mean[other]))
    outlet = centroids["outlet"]
    features["one outlet"] = ((outlet[own] == outlet[other]) & (outlet[own] != 0)).astype(np.float32)
    return features


def _similarities(overlap: Overlap) -> dict[str, Floats]:
    own, other = overlap.own, overlap.other
    features = {}
    for view, name in _VIEW_NAMES.items():
        features[f"{name} cosine"] = np.sqrt(overlap.cosine(view))
        # These measure how much of one side's weight is on terms that the other has at all. A new name lowers them.
        features[f"own {name} covered"] = np.sqrt(overlap.total(own[view] ** 2 * np.sqrt(other[SHARE])))
        features[f"other {name} covered"] = np.sqrt(overlap.total(other[view] ** 2 * np.sqrt(own[SHARE])))
    features["own lead in body"] = np.sqrt(overlap.total(own[LEAD] * other[BODY]))
    features["other lead in body"] = np.sqrt(overlap.total(other[LEAD] * own[BODY]))
    features["strongest term"] = np.sqrt(overlap.largest(own[BODY] * other[BODY]))
    features["shared terms"] = np.log1p(overlap.total(own[SHARE] * other[SHARE]))
    features["shared lead terms"] = np.log1p(overlap.total(own[SHARE] * other[SHARE] * (own[LEAD] * other[LEAD] > 0)))
    return features


def _specificity(
    overlap: Overlap, own_size: Integers, other_size: Integers, frequencies: Frequencies
) -> dict[str, Floats]:
    """Terms that hardly occur outside the two clusters are the best sign of one event."""
    own, other = overlap.own, overlap.other
    inside = own[SHARE] * own_size[overlap.pair] + other[SHARE] * other_size[overlap.pair]
    exclusive = np.minimum(inside / np.maximum(frequencies.stories_with(overlap.term), 1), 1)
    agreed = exclusive * own[SHARE] * other[SHARE]
    return {
        "exclusive cosine": np.sqrt(overlap.total(exclusive * own[BODY] * other[BODY])),
        "exclusive terms": np.log1p(overlap.total(agreed)),
        "exclusive names": np.log1p(overlap.total(agreed * (own[NAMES] * other[NAMES] > 0))),
    }


def describe_rivalry(closeness: Floats, asker: Integers, neighbour_cosines: Floats) -> dict[str, Floats]:
    """Features that compare each pair with its own cluster's other candidates, and with more distant neighbours."""
    best = np.zeros(len(neighbour_cosines), dtype=np.float32)
    np.maximum.at(best, asker, closeness)
    second = np.zeros_like(best)
    is_best = closeness == best[asker]
    np.maximum.at(second, asker[~is_best], closeness[~is_best])
    return {
        "lead over rival": closeness - np.where(is_best, second[asker], best[asker]),
        "near background": np.sqrt(neighbour_cosines[:, 2:6].mean(axis=1))[asker],
        "far background": np.sqrt(neighbour_cosines[:, 8:].mean(axis=1))[asker],
    }
