"""Formatting for the pages: times, charts and highlighted text."""

from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template.defaultfilters import stringfilter
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from organizer.reading.text import shorten
from organizer.reading.timeline import Timeline

register = template.Library()

CHART_HEIGHT = 22

register.filter("shorten", stringfilter(shorten))


@register.filter
def web_link(url: str) -> str:
    """The scraper stores no other kind of link. This holds whatever else wrote the row."""
    return url if url.lower().startswith(("http://", "https://")) else ""


@register.filter
def ago(moment: datetime) -> str:
    minutes = int((timezone.now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    if minutes < 48 * 60:
        return f"{minutes // 60} h ago"
    if minutes < 14 * 24 * 60:
        return f"{minutes // (24 * 60)} days ago"
    return day(moment)


@register.filter
def day(moment: datetime) -> str:
    is_recent = timezone.now() - moment < timedelta(days=180)
    return dateformat.format(timezone.localtime(moment), "j M" if is_recent else "j M Y")


@register.filter
def clock(moment: datetime) -> str:
    """The time alone if it is today, else with its day."""
    local = timezone.localtime(moment)
    return f"{local:%H:%M}" if local.date() == timezone.localdate() else f"{day(moment)}, {local:%H:%M}"


@register.filter
def marked(pieces: list[tuple[str, bool]]) -> SafeString:
    parts = ([format_html("<mark>{}</mark>", text) if matches else text] for text, matches in pieces)
    return format_html_join("", "{}", parts)


@register.simple_tag
def sparkline(timeline: Timeline) -> SafeString:
    # One path, not a template loop: a list draws hundreds of these bars.
    tallest = max(*timeline.counts, 3)
    path = "".join(
        f"M{place * 7} {CHART_HEIGHT}h5v-{max(count / tallest * CHART_HEIGHT, 1):.1f}h-5z"
        for place, count in enumerate(timeline.counts)
    )
    return format_html('<svg class="spark" viewBox="0 0 84 22" aria-hidden="true"><path d="{}"/></svg>', path)


@register.inclusion_tag("parts/chart.html")
def chart(timeline: Timeline) -> dict[str, Any]:
    label = clock if timeline.step < timedelta(days=1) else day
    tallest, slot = max(*timeline.counts, 2), 100 / len(timeline.counts)
    bars = []
    for place, bar in enumerate(timeline.bars):
        height = max(bar.count / tallest * 100, 2.5)
        box = {"x": (place + 0.14) * slot, "y": 100 - height, "width": 0.72 * slot, "height": height}
        bars.append({"label": label(bar.start), "count": bar.count} | {key: f"{box[key]:.2f}%" for key in box})
    return {"bars": bars, "axis": [bars[0], bars[len(bars) // 2], bars[-1]], "step_name": timeline.step_name}


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, view_name: str, label: str, count: int = 0) -> SafeString:
    url = reverse(view_name)
    current = "page" if context.request.path == url else "false"
    badge = format_html('<b class="count">{}</b>', count) if count else ""
    return format_html('<a href="{}" aria-current="{}"><span>{}</span>{}</a>', url, current, label, badge)
