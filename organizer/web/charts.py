"""The geometry of timelines: the sparkline of a row, and the chart with its axis."""

from datetime import timedelta
from typing import NamedTuple

from markupsafe import Markup

from organizer.web.formats import clock, day
from organizer.web.timeline import Timeline

SPARKLINE_HEIGHT = 22


class DrawnBar(NamedTuple):
    label: str
    stories: int
    box: Markup  # the attributes of an SVG rectangle


def sparkline(counts: tuple[int, ...]) -> str:
    """The bars as one SVG path."""
    tallest = max(*counts, 3)
    return "".join(
        f"M{place * 7} {SPARKLINE_HEIGHT}h5v-{max(count / tallest * SPARKLINE_HEIGHT, 1):.1f}h-5z"
        for place, count in enumerate(counts)
    )


def chart_bars(timeline: Timeline) -> list[DrawnBar]:
    label = clock if timeline.step < timedelta(days=1) else day
    tallest, slot = max(*timeline.counts, 2), 100 / len(timeline.counts)
    bars = []
    for place, bar in enumerate(timeline.bars):
        left, height = (place + 0.14) * slot, max(bar.count / tallest * 100, 2.5)
        box = Markup(f'x="{left:.2f}%" y="{100 - height:.2f}%" width="{0.72 * slot:.2f}%" height="{height:.2f}%"')
        bars.append(DrawnBar(label(bar.start, bar.start.tzinfo), bar.count, box))
    return bars
