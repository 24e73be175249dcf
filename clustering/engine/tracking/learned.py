"""The default tracker: a small network judges words, names, places, subject and time together."""

from collections.abc import Callable, Sequence

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records
from clustering.engine.scorer import Score, shipped_scorer
from clustering.engine.tracking.features import Description
from clustering.engine.tracking.items import BODY, TermTable, entries_of

BACKGROUND_STORIES = 600
# A story is penalised if its cosine with a rejected story exceeds this share of its cosine with the topic. Its score,
# in log odds, falls by `REJECTION` times the excess.
REJECTION_MARGIN = 0.7
REJECTION = 10.0
_REJECTED_COMPARED = 40


class LearnedTracker:
    """Tracks a topic from its examples. `background` is a sample of other news, ideally from before the topic began."""

    def __init__(
        self,
        items: Records,
        examples: Sequence[int],
        background: Integers,
        rejected: Sequence[int] = (),
        scorer: Score | None = None,
    ) -> None:
        self._items, self._background = items, background
        self._scorer = scorer or shipped_scorer("clustering.engine.tracking")
        self.examples, self.rejected = list(examples), list(rejected)
        self.merged: list[int] = []
        self.watch: Callable[[Integers, dict[str, Floats]], None] | None = None
        self._describe()
        self._tabulate_rejected()

    def score(self, places: Integers) -> Floats:
        features = self.description.compare(places)
        if self.watch:
            self.watch(places, features)
        chances = self._scorer(features).astype(np.float64).clip(1e-7, 1 - 1e-7)
        scores: Floats = np.log(chances / (1 - chances))
        if self.rejected:
            nearer = self._nearest_rejected(places) - REJECTION_MARGIN * features["body cosine"] ** 2
            scores -= REJECTION * nearer.clip(0)
        return scores

    def merge(self, places: Sequence[int]) -> None:
        self.merged += places
        self._describe()

    def judge(self, place: int, relevant: bool) -> None:
        if relevant:
            self.examples.append(place)
            self._describe()
        else:
            self.rejected.append(place)
            self._tabulate_rejected()

    def _describe(self) -> None:
        self.description = Description(self._items, self.examples, self.merged, self._background)

    def _tabulate_rejected(self) -> None:
        """Build a table with one column for each of the latest rejected stories, which holds its unit vector."""
        latest = self.rejected[-_REJECTED_COMPARED:]
        story, terms, weights = entries_of(self._items[latest])
        columns = np.zeros((len(latest), len(terms)), dtype=np.float32)
        columns[story, np.arange(len(terms))] = weights[:, BODY]
        self._rejected_table = TermTable(terms, columns / (np.linalg.norm(columns, axis=1, keepdims=True) + 1e-6))

    def _nearest_rejected(self, places: Integers) -> Floats:
        row, story, rejected = self._rejected_table.match(self._items, places)
        cosines: Floats = np.max([np.bincount(row, story[BODY] * each, len(places)) for each in rejected], axis=0)
        return cosines
