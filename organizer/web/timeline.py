"""Counts stories into the bars of a timeline chart."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise

from django.utils import timezone

HOUR, DAY, YEAR = 60, 24 * 60, 365 * 24 * 60
# Round lengths of a bar, in minutes. Longer spans take a whole number of years.
STEPS = {
    10: "10 min",
    15: "15 min",
    30: "30 min",
    HOUR: "hour",
    2 * HOUR: "2 hours",
    3 * HOUR: "3 hours",
    6 * HOUR: "6 hours",
    12 * HOUR: "12 hours",
    DAY: "day",
    2 * DAY: "2 days",
    7 * DAY: "week",
    14 * DAY: "2 weeks",
    28 * DAY: "4 weeks",
    91 * DAY: "13 weeks",
}
# A Monday, so that weekly bars start on one.
ORIGIN = datetime.fromisoformat("2001-01-01")


@dataclass(frozen=True)
class Bar:
    start: datetime
    count: int


@dataclass(frozen=True)
class Timeline:
    """Bars start at round local times, and the last one holds the newest story."""

    counts: tuple[int, ...]
    start: datetime
    step: timedelta
    step_name: str

    @property
    def bars(self) -> list[Bar]:
        return [Bar(self.start + self.step * place, count) for place, count in enumerate(self.counts)]

    def from_first_story(self) -> Timeline:
        empty = next(place for place, count in enumerate(self.counts) if count)
        return replace(self, counts=self.counts[empty:], start=self.start + self.step * empty)


def build_timeline(times: Iterable[datetime], bar_count: int = 12) -> Timeline | None:
    return timeline_of_seconds([time.timestamp() for time in times], timezone.get_current_timezone(), bar_count)


def timeline_of_seconds(seconds: Iterable[float], zone: tzinfo, bar_count: int = 12) -> Timeline | None:
    """`seconds` count from 1970. Only the bars' edges are turned into local time, as there are far fewer of those."""
    ordered = sorted(seconds)
    if not ordered:
        return None
    first, last = (datetime.fromtimestamp(second, zone) for second in (ordered[0], ordered[-1]))
    begin, end = _local_minute(first), _local_minute(last)
    years = int((end - begin) / YEAR / (bar_count - 1)) + 1
    # Bars shorter than an hour would run backwards where the clocks change.
    steps = (step for step in STEPS if step >= HOUR or first.utcoffset() == last.utcoffset())
    minutes = next((step for step in steps if end // step - begin // step < bar_count), years * YEAR)
    step = timedelta(minutes=minutes)
    if minutes < HOUR:
        zone = timezone.get_fixed_timezone(last.utcoffset() or 0)
    start = (ORIGIN + step * (end // minutes - bar_count + 1)).replace(tzinfo=zone)
    before_edges = [bisect_left(ordered, (start + step * place).timestamp()) for place in range(1, bar_count)]
    return Timeline(
        counts=tuple(after - before for before, after in pairwise([0, *before_edges, len(ordered)])),
        start=start,
        step=step,
        step_name=STEPS.get(minutes, "year" if years == 1 else f"{years} years"),
    )


def _local_minute(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - ORIGIN).total_seconds() / 60
