"""What the scorer is told about a pair of topics."""

import numpy as np

from clustering.engine.analysis import BODY, LEAD, NAMES
from clustering.engine.arrays import Floats, Integers, Records
from clustering.engine.features import Overlap, describe_rivalry, match_terms, weights_at
from clustering.engine.frequencies import Frequencies

_LARGEST_SIZE = 60


def describe_pairs(
    own: Records, other: Records, asker: Integers, neighbour_cosines: Floats, frequencies: Frequencies
) -> dict[str, Floats]:
    """`asker` is the row of `neighbour_cosines` that belongs to each pair's own topic."""
    features = _wording(own, other, frequencies)
    features |= describe_rivalry(features["body cosine"] + features["lead cosine"], asker, neighbour_cosines)
    features |= _places(
        "country", own["countries"], own["country_weights"], other["countries"], other["country_weights"]
    )
    features |= _places("state", own["states"], own["state_weights"], other["states"], other["state_weights"])

    own_subjects, other_subjects = own["subjects"].astype(np.float32), other["subjects"].astype(np.float32)
    features["subject"] = (own_subjects * other_subjects).sum(axis=1)

    features["smaller size"] = np.log(np.minimum(own["size"], other["size"]).clip(1, _LARGEST_SIZE))
    features["larger size"] = np.log(np.maximum(own["size"], other["size"]).clip(1, _LARGEST_SIZE))
    features["stories in a cluster"] = (own["size"] + other["size"]) / (own["stories"] + other["stories"])
    features["looser"] = np.minimum(own["norms"][:, LEAD], other["norms"][:, LEAD])
    features["tighter"] = np.maximum(own["norms"][:, LEAD], other["norms"][:, LEAD])
    features["mean similarity"] = np.sqrt(features["looser"] * features["tighter"]) * features["lead cosine"]
    features["older span"] = np.log1p(
        np.maximum(own["last_day"] - own["first_day"], other["last_day"] - other["first_day"])
    )
    idle = np.maximum(own["first_day"] - other["last_day"], other["first_day"] - own["last_day"])
    features["days between"] = np.log1p(idle.clip(0))
    features["days between means"] = np.log1p(np.abs(own["mean_day"] - other["mean_day"]))
    return features


def _wording(own: Records, other: Records, frequencies: Frequencies) -> dict[str, Floats]:
    pair, term, own_place, other_place = match_terms(own["terms"], other["terms"])
    ours = weights_at(own, pair, own_place) / (own["norms"].T + 1e-9).take(pair, axis=1)
    theirs = weights_at(other, pair, other_place) / (other["norms"].T + 1e-9).take(pair, axis=1)
    overlap = Overlap(len(own), pair, term, own_place, ours, theirs)
    stories = frequencies.stories_with(term)
    is_word = stories > 0
    products = ours[BODY] * theirs[BODY]
    is_name = ours[NAMES] * theirs[NAMES] > 0
    exclusive = is_word * np.minimum((own["stories"] + other["stories"])[pair] / np.maximum(stories, 1), 1)
    return {
        "body cosine": np.sqrt(overlap.cosine(BODY)),
        "lead cosine": np.sqrt(overlap.cosine(LEAD)),
        "names cosine": np.sqrt(overlap.cosine(NAMES)),
        "plain words cosine": np.sqrt(overlap.total(products * ~is_name)),
        "words cosine": np.sqrt(overlap.total(products * is_word)),
        "strongest term": np.sqrt(overlap.largest(products * is_word)),
        "exclusive cosine": np.sqrt(overlap.total(products * exclusive)),
        "exclusive names": np.sqrt(overlap.total(products * exclusive * is_name)),
        "less covered": np.sqrt(np.minimum(overlap.total(ours[LEAD] ** 2), overlap.total(theirs[LEAD] ** 2))),
        "more covered": np.sqrt(np.maximum(overlap.total(ours[LEAD] ** 2), overlap.total(theirs[LEAD] ** 2))),
        "shared terms": np.log1p(overlap.total(np.minimum(ours[BODY], theirs[BODY]) > 0.05)),
    }


def _places(
    level: str, own: Integers, own_weights: Floats, other: Integers, other_weights: Floats
) -> dict[str, Floats]:
    ours, theirs = (
        weights / (np.linalg.norm(weights, axis=1, keepdims=True) + 1e-6)
        for weights in (own_weights.astype(np.float32), other_weights.astype(np.float32))
    )
    same = own[:, :, None] == other[:, None, :]
    both = ours[:, :, None] * theirs[:, None, :] * same
    known = (own[:, 0] > 0) & (other[:, 0] > 0)
    cosine = both.sum(axis=(1, 2))
    return {
        f"{level} cosine": cosine,
        f"{level} strength": np.sqrt(
            (np.minimum(own_weights[:, :, None], other_weights[:, None, :]) * same).sum(axis=(1, 2), dtype=np.float32)
        ),
        f"{level} differs": known * (1 - cosine),
        f"second {level}": np.sqrt((cosine - both.max(axis=(1, 2))).clip(0)),
    }
