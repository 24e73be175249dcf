"""The features that the scorer is given for a pair of clusters."""

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records
from clustering.engine.detection.centroids import SHARE
from clustering.engine.detection.overlap import Overlap
from clustering.engine.detection.templates import describe_templates
from clustering.engine.text.analysis import BODY, LEAD, NAMES, TITLE
from clustering.engine.text.frequencies import Frequencies

_YOUNG_ARCHIVE = 20
_VIEW_NAMES = {BODY: "body", LEAD: "lead", NAMES: "names", TITLE: "title"}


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
    features |= describe_templates(centroids, own, other, overlap)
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
