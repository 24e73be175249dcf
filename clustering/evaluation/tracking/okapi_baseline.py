"""The symmetric Okapi tracker of the TDT-2 study, for comparison."""

from collections.abc import Sequence

import numpy as np

from clustering.engine.arrays import Floats, Integers, places_in_runs
from clustering.engine.text.analysis import STOP_WORD_RARITY, Analyser, Article
from clustering.engine.text.lexicon import TOKEN
from clustering.evaluation.tracking.following import SimulatedReader, follow
from clustering.evaluation.tracking.protocol import Run, Task

# The study leaves these three to be tuned.
REPORT = 0.0058
MERGE = 0.05
LAMBDA = 3.0


class OkapiStream:
    """Each story's distinct words, with their weights and their counts as of that story."""

    def __init__(self, articles: Sequence[Article]) -> None:
        terms, frequencies, total_length = [], [], 0
        for seen, (title, text) in enumerate(Analyser().tokenise(articles).packed, 1):
            tokens = np.frombuffer(title + text, dtype=TOKEN)
            distinct, counts = np.unique(tokens["term"][tokens["rarity"] > STOP_WORD_RARITY], return_counts=True)
            total_length += int(counts.sum())
            saturated = counts / (counts + 0.5 + 1.5 * counts.sum() * seen / max(total_length, 1))
            terms.append(distinct)
            frequencies.append(saturated / saturated.sum())
        self.lengths = np.array([len(each) for each in terms])
        self.starts = np.cumsum(self.lengths) - self.lengths
        _, self.words, totals = np.unique(np.concatenate(terms), return_inverse=True, return_counts=True)
        self.vocabulary_size = len(totals)
        self.frequencies = np.concatenate(frequencies)
        self.stories_with = np.empty(len(self.words))
        self.stories_with[np.argsort(self.words, kind="stable")] = places_in_runs(totals) + 1
        stories = np.repeat(np.arange(len(articles)) + 1, self.lengths)
        self.idf = np.log((stories - self.stories_with + 0.5) / (self.stories_with + 0.5))

    def entries(self, places: Integers) -> Integers:
        entries: Integers = np.repeat(self.starts[places], self.lengths[places]) + places_in_runs(self.lengths[places])
        return entries


class OkapiTracker:
    def __init__(self, stream: OkapiStream, seed: int) -> None:
        self._stream = stream
        self._frequencies = np.zeros(stream.vocabulary_size)
        self._stories_with = np.zeros(stream.vocabulary_size)
        self._size = 0
        self.merged: list[int] = []
        self._add([seed])

    def score(self, places: Integers) -> Floats:
        """The mean, over the topic's stories, of the sum over shared words of t1 * t2 * (idf + topic's bonus)."""
        stream = self._stream
        entries = stream.entries(places)
        words = stream.words[entries]
        bonus = 2 * LAMBDA * self._stories_with[words] / (stream.stories_with[entries] + self._size)
        products = stream.frequencies[entries] * self._frequencies[words] * (stream.idf[entries] + bonus)
        story = np.repeat(np.arange(len(places)), stream.lengths[places])
        return np.bincount(story, products, len(places)) / self._size

    def merge(self, places: Sequence[int]) -> None:
        self.merged += places
        self._add(places)

    def judge(self, place: int, relevant: bool) -> None:
        """The formula has no use for a rejected story, beyond not merging it."""
        if relevant:
            self._add([place])

    def _add(self, places: Sequence[int]) -> None:
        entries = self._stream.entries(np.array(places))
        np.add.at(self._frequencies, self._stream.words[entries], self._stream.frequencies[entries])
        np.add.at(self._stories_with, self._stream.words[entries], 1)
        self._size += len(places)


def run_tasks(stream: OkapiStream, tasks: Sequence[Task], merge_threshold: float, verdicts: int) -> list[Run]:
    """As in the study, the tracker is given each later story in turn."""
    runs = []
    for task in tasks:
        later, reader = (
            np.arange(task.seed + 1, len(stream.lengths)),
            SimulatedReader(set(task.stories), REPORT, verdicts),
        )
        runs.append(
            Run(follow(OkapiTracker(stream, task.seed), later, merge_threshold, reader), np.isin(later, task.stories))
        )
    return runs
