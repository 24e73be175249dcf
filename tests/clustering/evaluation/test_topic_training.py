from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.topics import read_demo
from clustering.engine.scorer import shipped_scorer
from clustering.evaluation.detection.training import score_set as score_clusters
from clustering.evaluation.topics.training import Detected, _gain, gather_examples, score_set


@pytest.mark.parametrize("batch_size", [5, 500])
def test_topics_follow_the_demos_storylines_better_than_clusters_do(batch_size):
    demo = replace(read_demo(), batch_size=batch_size)
    topics = score_set(Detected.of(demo), shipped_scorer("clustering.engine.topics"))
    assert topics.precision > 0.8
    assert topics.recall > score_clusters(demo, shipped_scorer()).recall


def test_fitting_meets_both_kinds_of_pair_with_the_shipped_features():
    examples = gather_examples([Detected.of(read_demo())])
    assert examples[0].names == shipped_scorer("clustering.engine.topics").features
    assert {bool(same) for each in examples for same in each.same} == {True, False}


def test_starting_a_long_storyline_is_worth_a_fair_part_of_a_wrong_join():
    lengths = Counter(coup=50, flood=1)
    right = _gain(Counter(coup=1), Counter(coup=1), lengths)
    wrong = _gain(Counter(coup=1), Counter(flood=1), lengths)
    assert -wrong > right > -wrong / 3
