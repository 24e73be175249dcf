"""Fitting the scorer on the pairs that the running detector itself meets."""

import random
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.neural_network import MLPClassifier

from clustering.engine.arrays import Flags, Floats, Integers
from clustering.engine.detection.candidates import Candidates
from clustering.engine.detection.detector import Detector
from clustering.engine.scorer import Score, Scorer
from clustering.evaluation.detection.notices import as_notices
from clustering.evaluation.labelled import LabelledSet, live_forms
from clustering.evaluation.metrics import BCubed, b_cubed, b_cubed_by_story, mean_b_cubed
from clustering.evaluation.replay import final_clusters

FOLDS = 5
PASSES = 3
NETWORKS = 3
HIDDEN_UNITS = 16
EPOCHS = 10
PENALTY = 0.3
MOST_PAIRS = 6000
SIZE_POWER = 0.5
NOTICES_WEIGHT = 0.1
FEWEST_EXAMPLES = 20


class TooFewExamplesError(Exception):
    pass


@dataclass
class Examples:
    """The labelled pairs of one run over one set."""

    source: str
    names: list[str]
    inputs: Floats
    same: Flags
    weights: Floats
    folds: Integers  # for each pair, the cross-validation folds of its two events


class _Label(NamedTuple):
    agreement: float  # the share of story pairs across the two clusters that are on one event
    stakes: float  # how much the decision matters
    folds: tuple[int, int]  # of each cluster's main event


def gather_examples(sets: Sequence[LabelledSet]) -> list[Examples]:
    """Run, fit and run again, since a better scorer builds other clusters and so meets other pairs."""
    forms = [(whole, 1.0) for whole in sets]
    score: Score = _plain_cosine
    examples: list[Examples] = []
    for number in range(PASSES):
        live = [each for whole in sets for each in live_forms(whole, number)]
        live += [(as_notices(whole, random.Random(number)), NOTICES_WEIGHT) for whole in sets]
        met = [found for form, weight in forms + live if (found := _watch_run(form, score, weight))]
        # The first pass only serves to get a scorer that is good enough to learn from.
        examples = met if number <= 1 else examples + met
        same = [label for each in examples for label in each.same]
        if min(sum(same), len(same) - sum(same)) < FEWEST_EXAMPLES:
            raise TooFewExamplesError(
                "Too few stories are labelled. Fitting needs many events, with several stories each."
            )
        if number < PASSES - 1:
            score = fit(examples, networks=1)
    return examples


def fit(examples: Sequence[Examples], without_fold: int = -1, networks: int = 0, epochs: int = EPOCHS) -> Scorer:
    """Fit several small networks and average them. The result is stored as one wider network."""
    networks = networks or NETWORKS
    used = (np.concatenate([each.folds for each in examples]) != without_fold).all(axis=1)
    inputs = np.concatenate([each.inputs for each in examples])[used]
    same = np.concatenate([each.same for each in examples])[used]
    weights = np.concatenate([each.weights for each in examples])[used]
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    fitted = []
    for seed in range(networks):
        network = MLPClassifier(
            (HIDDEN_UNITS,),
            alpha=PENALTY,
            batch_size=min(512, len(same)),
            learning_rate_init=0.004,
            max_iter=epochs,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted.append(network.fit((inputs - centre) / spread, same, sample_weight=weights / weights.mean()))
    hidden = np.hstack([network.coefs_[0] for network in fitted]) / spread[:, None]
    return Scorer(
        features=examples[0].names,
        hidden_weights=hidden,
        hidden_bias=np.hstack([network.intercepts_[0] for network in fitted]) - centre @ hidden,
        output_weights=np.hstack([network.coefs_[1][:, 0] for network in fitted]) / networks,
        output_bias=float(np.mean([network.intercepts_[1] for network in fitted])),
    )


def score_set(labelled: LabelledSet, score: Score) -> BCubed:
    return b_cubed(labelled.judge(final_clusters(labelled.replay(Detector(score)))))


def cross_validate(sets: Sequence[LabelledSet], examples: Sequence[Examples]) -> list[BCubed]:
    """Each story is judged in a run whose scorer was fitted on no pair that involves its event."""
    held_out: list[list[BCubed]] = [[] for _ in sets]
    for fold in range(FOLDS):
        scorer = fit(examples, without_fold=fold)
        for labelled, scores in zip(sets, held_out, strict=True):
            judged = labelled.judge(final_clusters(labelled.replay(Detector(scorer))))
            by_story = zip(judged, b_cubed_by_story(judged), strict=True)
            scores += [score for story, score in by_story if fold_of(str(story.event)) == fold]
    return [mean_b_cubed(scores) for scores in held_out]


def leave_each_set_out(sets: Sequence[LabelledSet]) -> Iterator[BCubed]:
    """The whole of training is repeated without each set in turn, which then arrives live."""
    for labelled in sets:
        yield score_set(
            labelled.arriving_live(), fit(gather_examples([other for other in sets if other is not labelled]))
        )


def _plain_cosine(features: dict[str, Floats]) -> Floats:
    """Stands in for the scorer in the first pass, before any has been fitted."""
    return features["body cosine"]


def fold_of(event: str) -> int:
    return zlib.crc32(event.encode()) % FOLDS


def _watch_run(labelled: LabelledSet, score: Score, weight: float) -> Examples | None:
    """Run the detector over a set, and collect the pairs that it scores whose stories are labelled."""
    detector = Detector(score)
    names: list[str] = []
    inputs = []
    labels: list[_Label] = []

    def events_in(cluster: int) -> Counter[str]:
        stories = detector.pool.stories_of(cluster)
        return Counter(labelled.events[story] for story in stories if story in labelled.events)

    def watch(candidates: Candidates) -> None:
        events = {cluster: events_in(cluster) for cluster in {*candidates.own, *candidates.other}}
        sides = [(events[own], events[other]) for own, other in zip(candidates.own, candidates.other, strict=True)]
        known = [pair for pair, (own, other) in enumerate(sides) if own and other]
        names[:] = candidates.features
        inputs.append(np.array(list(candidates.features.values()), dtype=np.float32).T[known])
        labels.extend(_label(*sides[pair]) for pair in known)

    detector.watch = watch
    final_clusters(labelled.replay(detector))
    if not labels:
        return None
    kept = np.random.default_rng(0).permutation(len(labels))[: int(MOST_PAIRS * weight)]
    stakes = np.array([label.stakes for label in labels])[kept]
    return Examples(
        source=labelled.name,
        names=names,
        inputs=np.concatenate(inputs)[kept],
        same=np.array([label.agreement > 0.5 for label in labels])[kept],
        weights=stakes / stakes.mean() * min(MOST_PAIRS * weight / len(kept), 4),
        folds=np.array([label.folds for label in labels])[kept],
    )


def _label(own: Counter[str], other: Counter[str]) -> _Label:
    agreement = sum(count * other[event] for event, count in own.items()) / (own.total() * other.total())
    stakes = min(own.total(), other.total()) ** SIZE_POWER * (abs(2 * agreement - 1) + 0.05)
    return _Label(agreement, stakes, (fold_of(own.most_common(1)[0][0]), fold_of(other.most_common(1)[0][0])))
