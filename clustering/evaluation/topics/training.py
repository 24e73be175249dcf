"""Grouping a labelled file in memory, and fitting the scorer on the pairs that the running grouper meets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Floats, Records
from clustering.engine.detection.detector import Detector
from clustering.engine.detection.outcome import Outcome
from clustering.engine.scorer import Score, Scorer, shipped_scorer
from clustering.engine.text.datelines import without_dateline
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.topics.grouper import THRESHOLD, Grouper, Grouping
from clustering.evaluation.detection.training import FOLDS, Examples, fit, fold_of
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.metrics import BCubed, b_cubed, b_cubed_by_story, mean_b_cubed
from clustering.evaluation.replay import final_clusters, replay

# The threshold of each training pass. They vary because a scorer overcorrects the runs that it learns from: after one
# that joined too much, it joins too little.
PASS_THRESHOLDS = (THRESHOLD, THRESHOLD - 0.1, THRESHOLD + 0.1, THRESHOLD)
# With fewer networks or epochs, how readily the scorer joins varies too much from one fit to the next.
NETWORKS, EPOCHS = 6, 15
# How much a loss of precision counts against a gain in recall.
PRECISION_WEIGHT = 0.9
# At 1, a join would be credited only with the recall that it adds at once. That is almost nothing for the first two
# clusters of a long storyline, which would then never get started.
LENGTH_POWER = 0.3
_YOUNG_STORIES = 200
_YOUNG_BATCH = 20
_YOUNG_SAMPLES = 3
_CROWDING = 30
_SHORT_WORDS = 35
_USUAL_PAIRS = 1500


class _Changed(NamedTuple):
    topic_id: int | None
    former_size: int
    language: str


@dataclass
class Detected:
    """A set whose labels are storylines, with what the detector made of each batch."""

    labelled: LabelledSet
    steps: list[tuple[Outcome, Records]]
    weight: float
    most_days_apart: float = np.inf  # training takes a pair that is further apart for a wrong join

    @classmethod
    def of(cls, labelled: LabelledSet, weight: float = 1) -> Detected:
        detector = Detector(shipped_scorer())
        return cls(
            labelled, [(each, detector.pool.get(each.changed)) for each in replay(detector, labelled.batches)], weight
        )


def other_forms(whole: LabelledSet) -> Iterable[LabelledSet]:
    """Variants of a long set: short stretches, as a new installation sees, and a faster stream, as a large one does."""
    articles = [article for article in whole.articles if article.id in whole.events]
    if len(articles) > _YOUNG_SAMPLES * _YOUNG_STORIES and articles[-1].day - articles[0].day > 1:
        yield replace(whole, articles=[each._replace(day=each.day / _CROWDING) for each in whole.articles])
        for start in np.linspace(0, len(articles) - _YOUNG_STORIES, _YOUNG_SAMPLES, dtype=int):
            yield replace(whole, articles=articles[start : start + _YOUNG_STORIES], batch_size=_YOUNG_BATCH)


def short_form(whole: LabelledSet, weight: float, most_days_apart: float = np.inf) -> Detected:
    """The labelled stories as items of one sentence, without titles or outlets."""
    articles = [
        each._replace(title="", text=" ".join(without_dateline(each.text).split()[:_SHORT_WORDS]), outlet="only")
        for each in whole.articles
        if each.id in whole.events
    ]
    return replace(Detected.of(replace(whole, articles=articles), weight), most_days_apart=most_days_apart)


def group(detected: Detected, grouper: Grouper, labels: defaultdict[int, Counter[str]] | None = None) -> dict[int, int]:
    """Group the set's clusters, and return each story's topic.

    `labels` is kept counting the storylines in each topic.
    """
    labels = defaultdict(Counter) if labels is None else labels
    languages = {article.id: article.language for article in detected.labelled.articles}
    frequencies, history = Frequencies(), Grouping(1)
    topic_of: dict[int, int] = {}
    sizes: dict[int, int] = {}
    for outcome, centroids in detected.steps:
        frequencies.replay(outcome.counted)
        clusters = [
            _Changed(history.survivor_of(topic_of[pk]) if pk in topic_of else None, sizes.get(pk, 0), languages[head])
            for pk, head in zip(outcome.changed, centroids["headline_story"].tolist(), strict=True)
        ]
        grouping = grouper.take_in(clusters, centroids, history.first_new)
        topic_of.update(zip(outcome.changed, grouping.topics, strict=True))
        sizes.update(zip(outcome.changed, centroids["size"].tolist(), strict=True))
        for placement in outcome.placements:
            if storyline := detected.labelled.events.get(placement.story):
                labels[topic_of[placement.cluster]][storyline] += 1
        for merge in outcome.merges:
            grouper.leave(grouping, history.survivor_of(topic_of[merge.absorbed]), topic_of[merge.survivor])
        grouper.settle(grouping, frequencies)
        _follow(labels, grouping)
        history.survivors |= grouping.survivors
        history.first_new += len(clusters)
    cluster_of = final_clusters(outcome for outcome, _ in detected.steps)
    return {story: history.survivor_of(topic_of[cluster]) for story, cluster in cluster_of.items()}


def gather_examples(sets: Sequence[Detected]) -> list[Examples]:
    """Run, fit and run again, since a better scorer builds other topics and so meets other pairs."""
    score: Score = _plain_cosine
    examples: list[Examples] = []
    for number, threshold in enumerate(PASS_THRESHOLDS):
        met = [found for detected in sets if (found := _watch_run(detected, Grouper(score, threshold)))]
        examples = met if number <= 1 else examples + met
        if number < len(PASS_THRESHOLDS) - 1:
            score = fit(examples, networks=2)
    return examples


def fit_scorer(examples: Sequence[Examples], without_fold: int = -1) -> Scorer:
    return fit(examples, without_fold, NETWORKS, EPOCHS)


def score_set(detected: Detected, score: Score) -> BCubed:
    return b_cubed(detected.labelled.judge(group(detected, Grouper(score))))


def cross_validate(sets: Sequence[Detected], examples: Sequence[Examples]) -> list[BCubed]:
    """Each story is judged in a run whose scorer was fitted on no pair that involves its storyline."""
    # A pair across two folds is left out twice as often as a pair within one, and is nearly always a wrong join.
    # Without this correction, each fold's scorer would join more readily than the shipped one.
    across = (FOLDS - 1) / (FOLDS - 2)
    balanced = [
        replace(each, weights=each.weights * np.where(np.ptp(each.folds, axis=1), across, 1)) for each in examples
    ]
    scorers = [fit_scorer(balanced, without_fold=fold) for fold in range(FOLDS)]
    results = []
    for detected in sets:
        held_out = []
        for fold, scorer in enumerate(scorers):
            judged = detected.labelled.judge(group(detected, Grouper(scorer)))
            scores = b_cubed_by_story(judged)
            held_out += [scores[place] for place, story in enumerate(judged) if fold_of(str(story.event)) == fold]
        results.append(mean_b_cubed(held_out))
    return results


def _plain_cosine(features: dict[str, Floats]) -> Floats:
    return THRESHOLD - 0.26 + features["body cosine"] ** 2 - 0.04 * features["days between"]


def _follow(labels: defaultdict[int, Counter[str]], grouping: Grouping) -> None:
    """Move the label counts of absorbed topics to their survivors."""
    for topic in grouping.survivors:
        labels[grouping.survivor_of(topic)].update(labels.pop(topic, {}))


def _watch_run(detected: Detected, grouper: Grouper) -> Examples | None:
    labels: defaultdict[int, Counter[str]] = defaultdict(Counter)
    lengths = Counter(detected.labelled.events.values())
    names: list[str] = []
    inputs, gains, folds = [], [], []

    def watch(grouping: Grouping, own: list[int], other: list[int], features: dict[str, Floats]) -> None:
        _follow(labels, grouping)
        names[:] = features
        for row, *pair in zip(np.array(list(features.values()), dtype=np.float32).T, own, other, strict=True):
            ours, theirs = (labels[topic] for topic in pair)
            if ours and theirs:
                inputs.append(row)
                gains.append(_gain(ours, theirs, lengths))
                folds.append([fold_of(side.most_common(1)[0][0]) for side in (ours, theirs)])

    grouper.watch = watch
    group(detected, grouper, labels)
    if not gains:
        return None
    stakes = np.abs(gains).clip(0.05, 4)
    weights = stakes / stakes.mean() * np.clip(_USUAL_PAIRS / len(gains), 1, 3) * detected.weight
    near = np.expm1(np.array(inputs)[:, names.index("days between means")]) < detected.most_days_apart
    same = (np.array(gains) > 0) & near
    return Examples(detected.labelled.name, names, np.array(inputs), same, weights, np.array(folds))


def _gain(ours: Counter[str], theirs: Counter[str], lengths: Counter[str]) -> float:
    """What joining two topics adds to their stories' B-cubed scores, with credit for the joins that it leads to."""

    def precision(topic: Counter[str]) -> float:
        return sum(count * count for count in topic.values()) / topic.total()

    recall = 0.0
    for storyline, count in ours.items():
        joined = count + theirs[storyline]
        recall += 2 * count * theirs[storyline] / joined * (joined / lengths[storyline]) ** LENGTH_POWER
    return recall + PRECISION_WEIGHT * (precision(ours + theirs) - precision(ours) - precision(theirs))
