"""Compares the themes of topics with those of large ones, their possible hosts.

A topic matches when it dwells on the same words, and on the same names: two hurricanes share only the first.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from clustering.engine.arrays import Floats, Integers, Records
from clustering.engine.detection.pool import Pool
from clustering.engine.text.analysis import NAMES
from clustering.engine.topics.records import THEME

# A topic can be a host once it has this many clusters.
LARGE = 10
LEAST_COSINE = 0.09
# The share of the host's names, by weight, that a topic must dwell on too. The host's main name must be one.
LEAST_NAMES_SHARED = 0.25
MOST_DAYS_APART = 90
# A term counts half when large topics on this many other subjects dwell on it.
HALVING_SUBJECTS = 4
_DWELT_ON = 0.05


def large_topics(pool: Pool) -> dict[int, int]:
    """The size of each large topic in memory, largest first."""
    ids = pool.ids(LARGE)
    sizes = zip(ids, pool.centroids["size"][pool.slots(ids)].tolist(), strict=True)
    return dict(sorted(sizes, key=lambda each: -each[1]))


def match_themes(pool: Pool, topics: Sequence[int], hosts: Sequence[int]) -> list[tuple[int, int, float]]:
    """Each topic in turn with each host that it matches, best first, and their cosine."""
    if not topics or not hosts:
        return []
    row, column, cosines = _matches(pool.get(topics), pool.get(hosts))
    order = np.lexsort((column, -cosines, row)).tolist()
    return [(topics[row[pair]], hosts[column[pair]], float(cosines[pair])) for pair in order]


def _matches(own: Records, hosts: Records) -> tuple[Integers, Integers, Floats]:
    """The pairs that pass every test, as positions in `own` and in `hosts`, with the cosines of their themes."""
    vocabulary, distinctness = _weigh_terms(hosts)

    def themes(topics: Records) -> tuple[csr_array, csr_array]:
        """Unit vectors over the hosts' terms, and the part of them that is names."""
        term = np.searchsorted(vocabulary, topics["terms"]).clip(max=len(vocabulary) - 1)
        known = vocabulary[term] == topics["terms"]
        weights = _unit(topics["weights"][:, THEME] * np.where(known, distinctness[term], 1))
        names = _unit(weights * (topics["weights"][:, NAMES] > 0))
        row, place = np.nonzero(known & (weights > 0))
        cells, shape = (row, term[row, place]), (len(topics), len(vocabulary))
        return csr_array((weights[row, place], cells), shape), csr_array((names[row, place], cells), shape)

    (ours, _), (theirs, their_names) = themes(own), themes(hosts)
    cosines = (ours @ theirs.T).tocoo()
    close = cosines.data >= LEAST_COSINE
    row, column = cosines.row[close], cosines.col[close]
    shared = (ours[row] >= _DWELT_ON) * their_names[column]
    passes = (shared**2).sum(axis=1) >= LEAST_NAMES_SHARED
    passes &= shared.max(axis=1).toarray() == their_names.max(axis=1).toarray()[column]
    passes &= own["first_day"][row] - hosts["last_day"][column] <= MOST_DAYS_APART
    passes &= hosts["first_day"][column] - own["last_day"][row] <= MOST_DAYS_APART
    passes &= own["language"][row] == hosts["language"][column]
    return row[passes], column[passes], cosines.data[close][passes]


def _weigh_terms(hosts: Records) -> tuple[Integers, Floats]:
    """The hosts' terms in order, and how distinct each is. Hosts with the same main name are on one subject.

    So a president who turns up in many subjects is no evidence, while a war's own names are, however common.
    """
    theme = _unit(hosts["weights"][:, THEME])
    # A country cannot stand for the subject, or all of its news would be one.
    is_country = (hosts["terms"][:, :, None] == hosts["countries"][:, None]).any(axis=2)
    names = theme * (hosts["weights"][:, NAMES] > 0) * ~is_country
    subject = hosts["terms"][np.arange(len(hosts)), names.argmax(axis=1)]
    vocabulary = np.unique(hosts["terms"])
    row, place = np.nonzero(theme >= _DWELT_ON)
    uses = np.unique(hosts["terms"][row, place].astype(np.int64) << 32 | subject[row]) >> 32
    others = np.bincount(np.searchsorted(vocabulary, uses), minlength=len(vocabulary)).clip(1) - 1
    return vocabulary, 1 / (1 + (others / HALVING_SUBJECTS) ** 2)


def _unit(weights: Floats) -> Floats:
    weights = weights.astype(np.float32)
    scaled: Floats = weights / (np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9)
    return scaled
