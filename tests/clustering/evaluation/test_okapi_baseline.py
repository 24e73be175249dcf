import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering.engine.text.analysis import Article
from clustering.evaluation.tracking import okapi_baseline
from clustering.evaluation.tracking.following import SimulatedReader, follow


def articles(*texts):
    return [Article(place, text, "", "", "en", 20_000 + place) for place, text in enumerate(texts)]


class Scripted:
    """Gives each story a fixed score, plus one for every story merged so far."""

    def __init__(self, scores):
        self.scores, self.merged, self.verdicts = np.array(scores, dtype=float), [], {}

    def score(self, places):
        return self.scores[places] + len(self.merged)

    def merge(self, places):
        self.merged += places

    def judge(self, place, relevant):
        self.verdicts[place] = relevant


def test_a_story_above_the_merge_threshold_changes_the_scores_of_later_stories_only():
    tracker = Scripted([1, 6, 1, 4.5, 1])

    assert follow(tracker, np.arange(5), merge_threshold=5).tolist() == [1, 6, 2, 5.5, 3]
    assert tracker.merged == [1, 3]


def test_a_simulated_reader_judges_only_the_first_reports():
    tracker = Scripted([9, 0, 2, 2, 9])

    follow(tracker, np.arange(5), 5, SimulatedReader(relevant={2}, threshold=1, verdicts_left=2))

    assert (tracker.verdicts, tracker.merged) == ({0: False, 2: True}, [4])


@given(st.integers(0, 700), st.integers(0, 2**32 - 1))
def test_exactly_the_stories_scored_above_the_merge_threshold_are_merged_in_order(count, seed):
    tracker = Scripted(np.random.default_rng(seed).normal(-60, 40, count))

    scores = follow(tracker, np.arange(count), merge_threshold=5)

    assert tracker.merged == np.flatnonzero(scores > 5).tolist()


def test_okapi_is_the_formula_of_the_study():
    texts = ["quake quake harbour", "ferry strike", "budget", "nurses", "quake ferry ferry whale", "quake whale"]
    stories = [text.split() for text in texts]

    def weights(place):
        words, mean_length = stories[place], np.mean([len(story) for story in stories[: place + 1]])
        saturated = {w: words.count(w) / (words.count(w) + 0.5 + 1.5 * len(words) / mean_length) for w in words}
        return {word: value / sum(saturated.values()) for word, value in saturated.items()}

    def importance(word):
        overall, in_topic = (sum(word in stories[place] for place in places) for places in (range(6), (0, 4)))
        return math.log((6 - overall + 0.5) / (overall + 0.5)) + 2 * okapi_baseline.LAMBDA * in_topic / (overall + 2)

    tracker = okapi_baseline.OkapiTracker(okapi_baseline.OkapiStream(articles(*texts)), seed=0)
    tracker.merge([4])

    sums = [sum(t * weights(member).get(w, 0) * importance(w) for w, t in weights(5).items()) for member in (0, 4)]
    assert tracker.score(np.array([5])) == pytest.approx([np.mean(sums)])
