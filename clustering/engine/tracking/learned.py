"""The tracker: a small network judges words, names, places, subject and time together."""

import numpy as np

from clustering.engine.arrays import Floats, Records
from clustering.engine.scorer import Score, shipped_scorer
from clustering.engine.tracking.features import PLAIN_COSINE, Description
from clustering.engine.tracking.items import BODY, TermTable, entries_of

MERGED_WEIGHT = 0.35
# Together, merged items never weigh more than this many times the examples, so the topic cannot wander off.
MOST_MERGED_WEIGHT = 4.0
# An item is penalised if its cosine with a rejected one exceeds this share of its cosine with the topic. Its score,
# in log odds, falls by `REJECTION` times the excess.
REJECTION_MARGIN = 0.7
REJECTION = 10.0
_REJECTED_COMPARED = 40


class Tracker:
    """Scores items against a topic. `background` is a sample of other news, ideally from before the topic began."""

    def __init__(self, examples: Records, background: Records, rejected: Records, scorer: Score | None = None) -> None:
        self.members, self._example_count = examples, len(examples)
        self._background = background
        self._rejected = _tabulate(rejected[-_REJECTED_COMPARED:]) if len(rejected) else None
        self._scorer = scorer or shipped_scorer("clustering.engine.tracking")

    @property
    def shares(self) -> Floats:
        """Each member's part in the topic. The examples come first, then the merged items."""
        examples, merged = self._example_count, len(self.members) - self._example_count
        weights = np.repeat([1, min(MERGED_WEIGHT, MOST_MERGED_WEIGHT * examples / max(merged, 1))], [examples, merged])
        shares: Floats = weights / weights.sum()
        return shares

    def merge(self, items: Records) -> None:
        self.members = np.concatenate([self.members, items])

    def compare(self, items: Records) -> dict[str, Floats]:
        return Description(self.members, self.shares, self._example_count, self._background).compare(items)

    def score(self, items: Records, features: dict[str, Floats]) -> Floats:
        """Log odds, from the features that `compare` gave for these items."""
        chances = self._scorer(features).astype(np.float64).clip(1e-7, 1 - 1e-7)
        scores: Floats = np.log(chances / (1 - chances))
        if self._rejected:
            row, weights, slots = self._rejected.find(items)
            cosines = [np.bincount(row, weights[BODY] * each[slots], len(items)) for each in self._rejected.columns]
            scores -= REJECTION * (np.max(cosines, axis=0) - REJECTION_MARGIN * features[PLAIN_COSINE]).clip(0)
        return scores


def _tabulate(items: Records) -> TermTable:
    """A table with one column for each item, which holds its unit vector."""
    item, terms, weights = entries_of(items)
    columns = np.zeros((len(items), len(terms)), dtype=np.float32)
    columns[item, np.arange(len(terms))] = weights[:, BODY]
    return TermTable(terms, columns / (np.linalg.norm(columns, axis=1, keepdims=True) + 1e-6))
