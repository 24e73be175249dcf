"""The features that the scorer is given for a pair of topics."""

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records
from clustering.engine.detection.features import describe_rivalry
from clustering.engine.detection.overlap import Overlap, match_terms, weights_at
from clustering.engine.text.analysis import BODY, LEAD, NAMES
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.topics.records import THEME, VIEWS
from clustering.engine.topics.subjects import OTHER, SUBJECTS

_LARGEST_SIZE = 60
# A term that this share of recent stories uses is about half as distinct as one that none of them does.
_COMMON_SHARE = 0.01
_NEAR_DAYS = 20


def describe_pairs(
    own: Records, other: Records, asker: Integers, neighbour_cosines: Floats, frequencies: Frequencies
) -> dict[str, Floats]:
    """The features of each pair. `asker` has, for each pair, the row of `neighbour_cosines` for its own topic."""
    own_is_smaller = own["size"] <= other["size"]
    features = _wording(own, other, own_is_smaller, frequencies)
    features |= describe_rivalry(features["body cosine"] + features["lead cosine"], asker, neighbour_cosines)
    features |= _places(
        "country", own["countries"], own["country_weights"], other["countries"], other["country_weights"]
    )
    features |= _places("state", own["states"], own["state_weights"], other["states"], other["state_weights"])

    own_country = own["countries"][:, 0]
    features["main country"] = ((own_country == other["countries"][:, 0]) & (own_country > 0)).astype(np.float32)
    # Where all the candidates are from one country, being from it says little.
    features["rivals' country"] = np.bincount(asker, features["country cosine"]).astype(np.float32)[asker]
    features |= _subjects(own["subjects"].astype(np.float32), other["subjects"].astype(np.float32))

    features["smaller size"] = np.log(np.minimum(own["size"], other["size"]).clip(1, _LARGEST_SIZE))
    features["larger size"] = np.log(np.maximum(own["size"], other["size"]).clip(1, _LARGEST_SIZE))
    features["own is larger"] = np.sign(own["size"] - other["size"]).astype(np.float32)
    features["larger mass"] = np.log(np.maximum(own["mass"], other["mass"]).clip(0.1))
    features["stories in a cluster"] = (own["size"] + other["size"]) / (own["stories"] + other["stories"])
    features["looser"] = np.minimum(own["norms"][:, LEAD], other["norms"][:, LEAD])
    features["tighter"] = np.maximum(own["norms"][:, LEAD], other["norms"][:, LEAD])
    features["larger tightness"] = np.where(own_is_smaller, other["norms"][:, BODY], own["norms"][:, BODY])
    features["mean similarity"] = np.sqrt(features["looser"] * features["tighter"]) * features["lead cosine"]
    return features | _times(own, other)


def _wording(own: Records, other: Records, own_is_smaller: Flags, frequencies: Frequencies) -> dict[str, Floats]:
    pair, term, own_place, other_place = match_terms(own["terms"], other["terms"])
    ours = weights_at(own, pair, own_place) / (own["norms"].T + 1e-9).take(pair, axis=1)
    theirs = weights_at(other, pair, other_place) / (other["norms"].T + 1e-9).take(pair, axis=1)
    overlap = Overlap(len(own), pair, term, own_place, ours, theirs)
    stories = frequencies.stories_with(term)
    is_word = stories > 0
    products, names = ours[BODY] * theirs[BODY], ours[NAMES] * theirs[NAMES]
    is_name = names > 0
    exclusive = is_word * np.minimum((own["stories"] + other["stories"])[pair] / np.maximum(stories, 1), 1)
    distinct = is_word / (1 + stories / (_COMMON_SHARE * frequencies.stories_in(own["language"]) + 2)[pair])
    # This measures how much of each side's weight is on terms that the other has at all.
    covered = {view: np.sqrt([overlap.total(side[view] ** 2) for side in (ours, theirs)]) for view in VIEWS}
    theme = ours[THEME] * theirs[THEME]
    return {
        "theme cosine": np.sqrt(overlap.total(theme)),
        "theme names": np.sqrt(overlap.total(theme * is_name * is_word)),
        # A president is in much of the news, so his name alone makes no storyline.
        "theme beyond one term": np.sqrt((overlap.total(theme * is_word) - overlap.largest(theme * is_word)).clip(0)),
        "mean theme similarity": np.sqrt(overlap.total(theme) * own["norms"][:, THEME] * other["norms"][:, THEME]),
        "body cosine": np.sqrt(overlap.total(products)),
        "lead cosine": np.sqrt(overlap.cosine(LEAD)),
        "names cosine": np.sqrt(overlap.total(names)),
        "plain words cosine": np.sqrt(overlap.total(products * ~is_name)),
        "words cosine": np.sqrt(overlap.total(products * is_word)),
        "strongest term": np.sqrt(overlap.largest(products * is_word)),
        "exclusive cosine": np.sqrt(overlap.total(products * exclusive)),
        "exclusive names": np.sqrt(overlap.total(products * exclusive * is_name)),
        "distinct cosine": np.sqrt(overlap.total(products * distinct)),
        "distinct plain words": np.sqrt(overlap.total(products * distinct * ~is_name)),
        "distinct names": np.sqrt(overlap.total(names * distinct)),
        "most distinct name": np.sqrt(overlap.largest(names * distinct)),
        "less covered": covered[LEAD].min(axis=0),
        "more covered": covered[LEAD].max(axis=0),
        "smaller covered": np.where(own_is_smaller, *covered[BODY]),
        "names less covered": covered[NAMES].min(axis=0),
        "names more covered": covered[NAMES].max(axis=0),
        "names of smaller covered": np.where(own_is_smaller, *covered[NAMES]),
        "shared terms": np.log1p(overlap.total(np.minimum(ours[BODY], theirs[BODY]) > 0.05)),
    }


def _subjects(own: Floats, other: Floats) -> dict[str, Floats]:
    """Which subject is shared matters: two battles in a country are mostly one war, but two crimes are unrelated."""
    shared = own * other
    return {
        "subject": shared.sum(axis=1),
        "subjects known": np.sqrt(np.minimum(own.max(axis=1), other.max(axis=1))),
        **{f"both {key}": both for key, both in zip(SUBJECTS, np.sqrt(shared.T), strict=True) if key != OTHER},
    }


def _times(own: Records, other: Records) -> dict[str, Floats]:
    span = np.maximum(own["last_day"] - own["first_day"], other["last_day"] - other["first_day"])
    idle = np.maximum(own["first_day"] - other["last_day"], other["first_day"] - own["last_day"])
    between_ends = np.abs(own["last_day"] - other["last_day"])
    return {
        "older span": np.log1p(span),
        "days between": np.log1p(idle.clip(0)),
        "days between means": np.log1p(np.abs(own["mean_day"] - other["mean_day"])),
        "days between ends": np.log1p(between_ends),
        "ends are near": np.exp(-between_ends / _NEAR_DAYS),
    }


def _places(
    level: str, own: Integers, own_weights: Floats, other: Integers, other_weights: Floats
) -> dict[str, Floats]:
    # With the pairs on the last axis, numpy's inner loops are long and so much quicker.
    ours, theirs = (np.ascontiguousarray(weights.T, dtype=np.float32) for weights in (own_weights, other_weights))
    same = own.T.copy()[:, None] == other.T.copy()
    norms = (np.linalg.norm(ours, axis=0) + 1e-6) * (np.linalg.norm(theirs, axis=0) + 1e-6)
    matched = (theirs * same).sum(axis=1)  # the other side's weight for each of our places
    both = ours * matched / norms
    known = (own[:, 0] > 0) & (other[:, 0] > 0)
    cosine = both.sum(axis=0)
    return {
        f"{level} cosine": cosine,
        f"{level} strength": np.sqrt(np.minimum(ours, matched).sum(axis=0)),
        f"{level} differs": known * (1 - cosine),
        f"second {level}": np.sqrt((cosine - both.max(axis=0)).clip(0)),
    }
