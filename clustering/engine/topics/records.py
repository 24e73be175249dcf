"""A topic as the engine knows it: a record of fixed size, much smaller than a cluster's.

A new cluster is a topic of one, so joining a topic and merging two are the same operation.
"""

from collections.abc import Sequence

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records, best_in_rows, group_by, run_starts
from clustering.engine.detection import centroids as cluster_centroids
from clustering.engine.text.analysis import BODY, LEAD, NAMES
from clustering.engine.text.lexicon import TERM_BITS
from clustering.engine.topics.place_and_subject_terms import NO_SUBJECT, place_and_subject_terms
from clustering.engine.topics.subjects import OTHER, SUBJECTS

WIDTH = 64
THEME = 3
VIEWS = (BODY, LEAD, NAMES, THEME)
_CLUSTER_ROWS = [BODY, LEAD, NAMES, cluster_centroids.THEME]
PLACES = 4
PLACE_WEIGHT = 0.7
# A cluster's weight in its topic halves in this many days, and all the older ones together weigh at most `MOST_MASS`
# new ones. So a topic follows its storyline as that moves on.
HALF_LIFE = 45
MOST_MASS = 12

# These records are stored as raw bytes, so any change here needs a new `FORMAT`.
TOPIC = np.dtype(
    [
        ("first_day", "<f8"),
        ("mean_day", "<f8"),
        ("last_day", "<f8"),
        ("size", "<i4"),  # in clusters
        ("stories", "<i4"),
        ("mass", "<f4"),
        ("language", "<u4"),
        ("terms", "<u4", WIDTH),  # weightiest first, padded with zeros
        ("weights", "<f2", (len(VIEWS), WIDTH)),
        ("norms", "<f4", len(VIEWS)),
        ("countries", "<u4", PLACES),
        ("country_weights", "<f2", PLACES),
        ("states", "<u4", PLACES),
        ("state_weights", "<f2", PLACES),
        ("subjects", "<f2", len(SUBJECTS)),
    ]
)
_PLACE_FIELDS = {"country": ("countries", "country_weights"), "state": ("states", "state_weights")}


def from_clusters(centroids: Records, languages: Sequence[str]) -> Records:
    """A topic of one for each cluster."""
    topics = np.zeros(len(centroids), dtype=TOPIC)
    for field in ("first_day", "mean_day", "last_day", "language"):
        topics[field] = centroids[field]
    topics["size"], topics["stories"], topics["mass"] = 1, centroids["size"], np.sqrt(centroids["size"])
    for language in set(languages):
        rows = np.flatnonzero(np.array(languages) == language)
        _fill_places_and_subjects(topics, rows, centroids, language)

    # The main places are put first among the terms, so that a cluster on "Kabul" finds one that says "Afghan".
    places = np.column_stack([topics["countries"][:, :2], topics["states"][:, 0]])
    strengths = np.column_stack([topics["country_weights"][:, :2], topics["state_weights"][:, 0]])
    words = WIDTH - places.shape[1]
    of_cluster = centroids["weights"][:, _CLUSTER_ROWS].astype(np.float32)
    kept = np.argsort(-prominence(of_cluster.swapaxes(0, 1)), axis=1, kind="stable")[:, :words]
    topics["terms"] = np.hstack([places, np.take_along_axis(centroids["terms"], kept, axis=1)])
    weights = np.zeros(topics["weights"].shape, dtype=np.float32)
    weights[:, :, -words:] = np.take_along_axis(of_cluster, kept[:, None], axis=2)
    weights[:, :THEME, :-words] = PLACE_WEIGHT * np.sqrt(strengths[:, None])
    weights[:, THEME, :-words] = PLACE_WEIGHT * strengths
    weights /= np.linalg.norm(weights, axis=2, keepdims=True) + 1e-9
    topics["weights"], topics["norms"] = weights, 1
    return topics


def combine(parts: Records, groups: Integers) -> Records:
    """One topic for each group. `groups` numbers the parts from zero, in order."""
    starts = run_starts(groups)
    topics = np.zeros(len(starts), dtype=TOPIC)
    for field in ("size", "stories"):
        topics[field] = np.add.reduceat(parts[field], starts)
    topics["first_day"] = np.minimum.reduceat(parts["first_day"], starts)
    topics["last_day"] = np.maximum.reduceat(parts["last_day"], starts)
    masses = parts["mass"] * 0.5 ** ((topics["last_day"][groups] - parts["last_day"]) / HALF_LIFE)
    mass = np.add.reduceat(masses, starts)
    shares = (masses / mass[groups]).astype(np.float32)
    topics["mass"] = np.minimum(mass, MOST_MASS)
    topics["mean_day"] = np.add.reduceat(parts["mean_day"] * masses, starts) / mass
    topics["language"] = parts["language"][starts]
    topics["subjects"] = np.add.reduceat(parts["subjects"] * shares[:, None], starts)
    for places, place_weights in _PLACE_FIELDS.values():
        row, column = np.nonzero(parts[places])
        strengths = parts[place_weights][row, column] * shares[row]
        _keep_places(topics, (places, place_weights), groups[row], parts[places][row, column], strengths)

    row, column = np.nonzero(parts["terms"])
    distinct, order, entry = group_by(groups[row] << TERM_BITS | parts["terms"][row, column])
    view_shares = np.repeat(shares[:, None], len(VIEWS), axis=1)
    # The theme is that of the whole topic, so all its clusters count alike there, however old.
    sizes = np.maximum(parts["size"], parts["mass"])
    view_shares[:, THEME] = sizes / np.add.reduceat(sizes, starts)[groups]
    scaled = (parts["weights"][row, :, column] * view_shares[row])[order]
    weights = np.array([np.bincount(entry, scaled[:, view], len(distinct)) for view in VIEWS], dtype=np.float32)
    rows, ranks, entries, _ = best_in_rows(distinct >> TERM_BITS, prominence(weights), np.arange(len(distinct)), WIDTH)
    topics["terms"][rows, ranks] = distinct[entries] & (1 << TERM_BITS) - 1
    topics["weights"][rows, :, ranks] = weights[:, entries].T
    topics["norms"] = np.linalg.norm(topics["weights"].astype(np.float32), axis=2)
    return topics


def prominence(weights: Floats) -> Floats:
    """Blend the views into one weight for each term. The first axis of `weights` is the view."""
    blend: Floats = cluster_centroids.prominence(weights) + weights[THEME]
    return blend


def subjects_of(topics: Records) -> list[str]:
    """The key of each topic's main subject."""
    keys = list(SUBJECTS)
    strengths = topics["subjects"].astype(np.float32)
    best = zip(strengths.argmax(axis=1).tolist(), strengths.max(axis=1).tolist(), strict=True)
    return [keys[number] if strength else OTHER for number, strength in best]


def _fill_places_and_subjects(topics: Records, rows: Integers, centroids: Records, language: str) -> None:
    row, column, meaning = place_and_subject_terms(language).find(centroids["terms"][rows])
    row = rows[row]
    weights = centroids["weights"][row, :, column].astype(np.float32).T
    strengths = np.maximum(cluster_centroids.prominence(weights), weights[cluster_centroids.THEME])

    topical = meaning["subject"] != NO_SUBJECT
    subjects = np.zeros(topics["subjects"].shape, dtype=np.float32)
    np.add.at(subjects, (row[topical], meaning["subject"][topical]), strengths[topical])
    topics["subjects"][rows] = subjects[rows] / (np.linalg.norm(subjects[rows], axis=1, keepdims=True) + 0.05)

    # A word that is part of a longer place name does not count: "South Sudan" is no mention of Sudan.
    parts = np.concatenate([row << TERM_BITS | meaning[part] for part in ("first_word", "second_word")])
    named = (weights[NAMES] > 0) | meaning["is_region"]
    named &= ~np.isin(row << TERM_BITS | centroids["terms"][row, column], parts)
    for level, fields in _PLACE_FIELDS.items():
        chosen = named & (meaning[level] > 0)
        _keep_places(topics, fields, row[chosen], meaning[level][chosen], strengths[chosen])


def _keep_places(topics: Records, fields: tuple[str, str], row: Integers, places: Integers, strengths: Floats) -> None:
    distinct, order, entry = group_by(row << TERM_BITS | places)
    totals: Floats = np.bincount(entry, strengths[order], len(distinct)).astype(np.float32)
    rows, ranks, best, totals = best_in_rows(distinct >> TERM_BITS, totals, distinct & (1 << TERM_BITS) - 1, PLACES)
    topics[fields[0]][rows, ranks], topics[fields[1]][rows, ranks] = best, totals
