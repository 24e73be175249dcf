"""Formatting for the pages: times, charts, addresses and highlighted text."""

from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta, tzinfo

from django import template
from django.template.defaultfilters import stringfilter
from django.utils import timezone
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString

from organizer.reading.detail import Report
from organizer.reading.fragments import render_fragment
from organizer.reading.paths import path_to
from organizer.reading.rows import Row
from organizer.reading.text import shorten
from organizer.reading.timeline import Timeline
from organizer.views.styles import stylesheet_url

register = template.Library()

SPARKLINE_HEIGHT = 22
YEAR_GOES_UNSAID = timedelta(days=180)

register.filter("shorten", stringfilter(shorten))
register.filter("path_to", path_to)
register.simple_tag(stylesheet_url)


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
def day(moment: datetime, zone: tzinfo | None = None) -> str:
    local = timezone.localtime(moment, zone)
    return f"{local.day} {local:%b}" + ("" if timezone.now() - moment < YEAR_GOES_UNSAID else f" {local.year}")


@register.filter
def clock(moment: datetime, zone: tzinfo | None = None) -> str:
    """The time alone if it is today, else with its day."""
    local = timezone.localtime(moment, zone)
    is_today = local.date() == datetime.now(local.tzinfo).date()
    return f"{local:%H:%M}" if is_today else f"{day(local, local.tzinfo)}, {local:%H:%M}"


@register.filter
def marked(pieces: Iterable[tuple[str, bool]]) -> SafeString:
    parts = (format_html("<mark>{}</mark>", text) if matches else conditional_escape(text) for text, matches in pieces)
    return SafeString("".join(parts))


@register.simple_tag
def fragment(template_name: str, **values: Hashable) -> SafeString:
    """As `include ... only`, and quick when the values have been seen before."""
    return render_fragment(template_name, **values)


@register.simple_tag(takes_context=True)
def row_text(context: template.Context, row: Row) -> SafeString:
    cluster = row.cluster
    return render_fragment(
        "clusters/row_text.html",
        url=row.url,
        state=str(row.state),
        pinned=row.pinned,
        language=cluster.language,
        headline=tuple(row.headline_pieces) or ((cluster.headline, False),),
        new_stories=row.new_stories,
        dropped_because=row.dropped_because,
        profile_size=context["profile"].size if row.dropped_because else 0,
        snippet=tuple(row.snippet),
        extract=row.extract,
        quoted_outlet=row.quoted_outlet,
        quoted_story_id=row.snippet_story_id,
        outlets=tuple(row.outlets),
        other_outlets=row.other_outlets,
        story_count=cluster.story_count,
        reprint_count=cluster.reprint_count,
        age=ago(cluster.last_published),
        topic_id=cluster.topic_id if row.more_in_topic else None,
        counts=row.timeline.counts if row.timeline else (),
    )


@register.simple_tag
def report_text(report: Report, with_original: bool) -> SafeString:
    story = report.story
    return render_fragment(
        "clusters/report_text.html",
        published=story.published.isoformat(),
        clock=clock(story.published),
        url=path_to("story", story.pk),
        language=story.language,
        headline=report.headline,
        outlet=story.outlet,
        original=web_link(story.url) if with_original else "",
        is_first=report.is_first,
        is_new=report.is_new,
    )


@register.filter
def sparkline(counts: tuple[int, ...]) -> str:
    """The bars as one SVG path."""
    tallest = max(*counts, 3)
    return "".join(
        f"M{place * 7} {SPARKLINE_HEIGHT}h5v-{max(count / tallest * SPARKLINE_HEIGHT, 1):.1f}h-5z"
        for place, count in enumerate(counts)
    )


@register.simple_tag
def chart(timeline: Timeline) -> SafeString:
    label = clock if timeline.step < timedelta(days=1) else day
    tallest, slot = max(*timeline.counts, 2), 100 / len(timeline.counts)
    bars = []
    for place, bar in enumerate(timeline.bars):
        height = max(bar.count / tallest * 100, 2.5)
        box = ((place + 0.14) * slot, 100 - height, 0.72 * slot, height)
        bars.append((label(bar.start, bar.start.tzinfo), bar.count, *(f"{side:.2f}%" for side in box)))
    axis = tuple(bars[place][0] for place in (0, len(bars) // 2, -1))
    return render_fragment(
        "parts/chart.html", bars=tuple(bars), axis=axis, peak=max(timeline.counts), step_name=timeline.step_name
    )


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, view_name: str, label: str, count: int = 0) -> SafeString:
    url = path_to(view_name)
    current = "page" if context.request.path == url else "false"
    badge = format_html('<b class="count">{}</b>', count) if count else ""
    return format_html('<a href="{}" aria-current="{}"><span>{}</span>{}</a>', url, current, label, badge)
