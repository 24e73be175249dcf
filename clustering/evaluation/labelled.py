"""Stories whose events are known, and the harder forms of them that training also uses."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clustering.engine.batches import BATCH_SIZE
from clustering.engine.detection.detector import Detector
from clustering.engine.detection.outcome import Outcome
from clustering.engine.text.analysis import Analysis, Article
from clustering.evaluation.metrics import Judged
from clustering.evaluation.replay import analyse_in_batches, replay

LIVE_BATCH = 4
_SAMPLE_STORIES = 1200
_YOUNG_STORIES = 100
_FIRST_FETCH_STORIES = 16
_FILLING_STORIES = 10
# How many words of a story's text are kept to imitate a full article, a feed's summary and a bare headline.
_WHOLE, _SUMMARY, _HEADLINE = None, 35, 0


@dataclass(frozen=True)
class LabelledSet:
    name: str
    articles: list[Article]  # in order of time
    events: dict[int, str]  # by story; background stories have none
    batch_size: int = BATCH_SIZE
    live: bool = False  # whether clusters are reviewed as they grow

    @cached_property
    def batches(self) -> list[Analysis]:
        return list(analyse_in_batches(self.articles, self.batch_size))

    def arriving_live(self, batch_size: int = LIVE_BATCH) -> LabelledSet:
        """The same stories as a running service meets them, a few at a time."""
        return replace(self, batch_size=batch_size, live=True)

    def replay(self, detector: Detector) -> Iterator[Outcome]:
        return replay(detector, self.batches, self.articles if self.live else ())

    def judge(self, cluster_of: Mapping[int, int]) -> list[Judged]:
        return [Judged(self.events[each.id], cluster_of[each.id]) for each in self.articles if each.id in self.events]


def live_forms(whole: LabelledSet, seed: int = 0) -> Iterator[tuple[LabelledSet, float]]:
    """The set as a running service might meet it: in small batches, of mixed lengths, and in a young archive.

    Each form comes with its weight in training, that of the whole set being 1.
    """
    chance = random.Random(seed)
    dated = _with_dates(whole, chance)
    yield _mix_lengths(_sample(dated, _SAMPLE_STORIES, chance), chance, batch_size=25), 0.35
    yield _sample(whole, _SAMPLE_STORIES // 2, chance, batch_size=12, most_in_event=60), 0.3
    # Feeds bring short items on many events at once, most of which nobody else reports.
    for count in (_YOUNG_STORIES * 2, _SAMPLE_STORIES):
        crowded = _within_a_few_days(_sample(dated, count, chance, most_in_event=3), chance)
        yield _mix_lengths(crowded, chance, batch_size=50, lengths=(_SUMMARY, _SUMMARY, _HEADLINE)), 0.5
    for _ in range(2):
        yield _sample(dated, _YOUNG_STORIES, chance, batch_size=6, most_in_event=6), 0.1
    # One event can fill a young archive. Its stories are then as crowded as notices are, and yet belong together.
    sizes = Counter(whole.events.values())
    large = sorted(event for event, size in sizes.items() if size >= _FILLING_STORIES)
    for event in chance.sample(large, min(len(large), 5)):
        alone = [article for article in dated.articles if whole.events.get(article.id) == event]
        yield replace(whole, articles=alone[: chance.choice([12, 20, 40])], batch_size=chance.choice([4, 40])), 0.04
    for number in range(12):
        first_fetch = _one_day(
            _sample(whole, _FIRST_FETCH_STORIES, chance, most_in_event=2), chance, one_outlet=number % 2 == 0
        )
        batch_size = chance.choice([2, 5, _FIRST_FETCH_STORIES])
        yield (
            (
                replace(first_fetch, batch_size=batch_size)
                if number % 3
                else _mix_lengths(first_fetch, chance, batch_size)
            ),
            0.02,
        )


def _one_day(whole: LabelledSet, chance: random.Random, one_outlet: bool) -> LabelledSet:
    """Imitate a new installation's first fetch: all events fall within hours, and there may be a single source."""
    starts: dict[str, float] = {}
    articles = [
        article._replace(
            day=starts.setdefault(whole.events[article.id], chance.random() / 4) + chance.random() / 8,
            outlet="only" if one_outlet else article.outlet,
        )
        for article in whole.articles
    ]
    return replace(whole, articles=sorted(articles, key=lambda article: article.day))


def _within_a_few_days(whole: LabelledSet, chance: random.Random) -> LabelledSet:
    """Move every event, with its stories as far apart as they were, to begin within the same few days."""
    shifts: dict[str, float] = {}
    articles = [
        article._replace(
            day=article.day + shifts.setdefault(whole.events[article.id], chance.uniform(0, 3) - article.day)
        )
        for article in whole.articles
    ]
    return replace(whole, articles=sorted(articles, key=lambda article: article.day))


def _with_dates(whole: LabelledSet, chance: random.Random) -> LabelledSet:
    """Give an undated set plausible dates, so that the scorer cannot tell the training sets apart by their dates."""
    if whole.articles[-1].day - whole.articles[0].day > 1:
        return whole
    starts = {event: chance.uniform(0, 4) for event in sorted(set(whole.events.values()))}
    articles = [
        article._replace(day=starts.get(whole.events.get(article.id, ""), 2) + chance.expovariate(1.5))
        for article in whole.articles
    ]
    return replace(whole, articles=sorted(articles, key=lambda article: article.day))


def _sample(
    whole: LabelledSet, count: int, chance: random.Random, batch_size: int = BATCH_SIZE, most_in_event: int = 30
) -> LabelledSet:
    """About `count` labelled stories: a run of consecutive events, each thinned to a random size."""
    by_event: dict[str, list[Article]] = {}
    for article in whole.articles:
        if article.id in whole.events:
            by_event.setdefault(whole.events[article.id], []).append(article)
    groups = list(by_event.values())
    first = chance.randrange(len(groups))
    chosen: list[Article] = []
    for group in groups[first:] + groups[:first]:
        if len(chosen) < count:
            chosen += chance.sample(group, min(len(group), chance.randint(1, most_in_event)))
    return replace(whole, articles=sorted(chosen, key=lambda article: article.day), batch_size=batch_size)


def _mix_lengths(
    whole: LabelledSet,
    chance: random.Random,
    batch_size: int,
    lengths: Sequence[int | None] = (_WHOLE, _SUMMARY, _HEADLINE),
) -> LabelledSet:
    """Cut each story to one of these lengths. One without a title keeps its opening words instead."""
    articles = []
    for article in whole.articles:
        length = chance.choice(lengths)
        if length is not None:
            article = article._replace(text=" ".join(article.text.split()[: length + (0 if article.title else 16)]))
        articles.append(article)
    return replace(whole, articles=articles, batch_size=batch_size)
