"""A story or a cluster as the tracker reads it.

A cluster's weights are means over its stories, so its similarity to a topic is the mean of theirs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records, group_by
from clustering.engine.detection import centroids
from clustering.engine.text import analysis
from clustering.engine.topics.records import PLACES, from_clusters
from clustering.engine.topics.subjects import SUBJECTS

# Countries and states are hashed like terms, so they are stored in the same row, each with a view of its own.
BODY, LEAD, NAMES, SHARE, COUNTRY, STATE = range(6)
VIEWS = 6
_WIDTH = centroids.WIDTH + 2 * PLACES
_PREFILTER_CELLS = 1 << 16

ITEM = np.dtype(
    [
        ("first_day", "f8"),
        ("day", "f8"),
        ("size", "u4"),  # in stories
        ("topic", "i8"),  # the id of its shared topic, or 0
        ("topic_size", "u4"),  # in clusters
        ("terms", "u4", _WIDTH),  # padded with zeros
        ("weights", "f2", (_WIDTH, VIEWS)),
        ("subjects", "f4", len(SUBJECTS)),
        ("words", centroids.CENTROID["words"]),
        ("has_country", "?"),
        ("has_state", "?"),
    ]
)


def make_items(records: Records, languages: Sequence[str]) -> Records:
    """Turn the engine's centroids into items, adding the places and subjects that their terms suggest."""
    as_topics = from_clusters(records, languages)
    items = np.zeros(len(records), dtype=ITEM)
    items["day"], items["subjects"] = records["mean_day"], as_topics["subjects"]
    items["first_day"], items["words"], items["size"] = records["first_day"], records["words"], records["size"]
    items["terms"] = np.hstack([records["terms"], as_topics["countries"], as_topics["states"]])
    word_views = {BODY: analysis.BODY, LEAD: analysis.LEAD, NAMES: analysis.NAMES, SHARE: centroids.SHARE}
    for view, engine_view in word_views.items():
        items["weights"][:, : centroids.WIDTH, view] = records["weights"][:, engine_view]
    for view, level, start in ((COUNTRY, "country", centroids.WIDTH), (STATE, "state", centroids.WIDTH + PLACES)):
        weights = as_topics[f"{level}_weights"].astype(np.float32)
        norms = np.linalg.norm(weights, axis=1, keepdims=True)
        items["weights"][:, start : start + PLACES, view] = weights / (norms + 1e-6)
        items[f"has_{level}"] = norms[:, 0] > 0
    return items


class Entries(NamedTuple):
    """One row for each term of each item."""

    item: Integers
    term: Integers
    weights: Floats  # by view


def entries_of(items: Records) -> Entries:
    row, column = np.nonzero(items["terms"])
    return Entries(row, items["terms"][row, column], items["weights"][row, column].astype(np.float32))


class TermTable:
    """Columns of numbers, summed by term, that can be quickly looked up for many items."""

    def __init__(self, terms: Integers, columns: Floats) -> None:
        self.terms, order, groups = group_by(terms)
        sums = [np.bincount(groups, column[order], len(self.terms)) for column in columns]
        self.columns = np.array(sums, dtype=np.float32)
        self._prefilter = np.zeros(_PREFILTER_CELLS, dtype=bool)
        self._prefilter[self.terms % _PREFILTER_CELLS] = True

    def find(self, items: Records) -> tuple[Integers, Floats, Integers]:
        """For each term that the table shares with an item: the item, its weights by view, and the term's slot."""
        terms = items["terms"]
        row, column = np.nonzero(self._prefilter[terms % _PREFILTER_CELLS] & (terms > 0))
        likely = terms[row, column]
        slots = np.searchsorted(self.terms, likely).clip(max=len(self.terms) - 1)
        found = self.terms[slots] == likely
        row, column = row[found], column[found]
        return row, items["weights"][row, column].T.astype(np.float32), slots[found]
