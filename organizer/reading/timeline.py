"""Counts stories into the bars of a timeline chart."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise

from django.utils import timezone

# Round lengths of a bar, in hours. Longer spans take a whole number of years.
STEPS = {
    1: "hour",
    2: "2 hours",
    3: "3 hours",
    6: "6 hours",
    12: "12 hours",
    24: "day",
    48: "2 days",
    24 * 7: "week",
    24 * 14: "2 weeks",
    24 * 28: "4 weeks",
    24 * 91: "13 weeks",
}
HOURS_A_YEAR = 24 * 365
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

    def from_first_story(self) -> "Timeline":
        empty = next(place for place, count in enumerate(self.counts) if count)
        return replace(self, counts=self.counts[empty:], start=self.start + self.step * empty)


def build_timeline(times: Iterable[datetime], bar_count: int = 12) -> Timeline | None:
    return timeline_of_seconds([time.timestamp() for time in times], timezone.get_current_timezone(), bar_count)


def timeline_of_seconds(seconds: Iterable[float], zone: tzinfo, bar_count: int = 12) -> Timeline | None:
    """`seconds` count from 1970. Only the bars' edges are turned into local time, as there are far fewer of those."""
    ordered = sorted(seconds)
    if not ordered:
        return None
    first, last = _local_hour(ordered[0], zone), _local_hour(ordered[-1], zone)
    years = int((last - first) / HOURS_A_YEAR / (bar_count - 1)) + 1
    hours = next((step for step in STEPS if last // step - first // step < bar_count), years * HOURS_A_YEAR)
    step = timedelta(hours=hours)
    start = (ORIGIN + step * (last // hours - bar_count + 1)).replace(tzinfo=zone)
    before_edges = [bisect_left(ordered, (start + step * place).timestamp()) for place in range(1, bar_count)]
    return Timeline(
        counts=tuple(after - before for before, after in pairwise([0, *before_edges, len(ordered)])),
        start=start,
        step=step,
        step_name=STEPS.get(hours, "year" if years == 1 else f"{years} years"),
    )


def _local_hour(second: float, zone: tzinfo) -> float:
    return (datetime.fromtimestamp(second, zone).replace(tzinfo=None) - ORIGIN).total_seconds() / 3600
