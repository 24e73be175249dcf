"""Counts stories into the bars of a timeline chart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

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

    counts: list[int]
    start: datetime
    step: timedelta
    step_name: str

    @property
    def bars(self) -> list[Bar]:
        return [Bar(self.start + self.step * place, count) for place, count in enumerate(self.counts)]


def build_timeline(times: Sequence[datetime], bar_count: int = 12) -> Timeline | None:
    if not times:
        return None
    zone = timezone.get_current_timezone()
    hours = [(time.astimezone(zone).replace(tzinfo=None) - ORIGIN).total_seconds() / 3600 for time in times]
    first, last = min(hours), max(hours)
    years = int((last - first) / HOURS_A_YEAR / (bar_count - 1)) + 1
    step = next((step for step in STEPS if last // step - first // step < bar_count), years * HOURS_A_YEAR)
    first_bar = int(last // step) - bar_count + 1
    counts = Counter(int(hour // step) - first_bar for hour in hours)
    return Timeline(
        counts=[counts[place] for place in range(bar_count)],
        start=(ORIGIN + timedelta(hours=first_bar * step)).replace(tzinfo=zone),
        step=timedelta(hours=step),
        step_name=STEPS.get(step, "year" if years == 1 else f"{years} years"),
    )
