"""Formatting for the pages: times, addresses and highlighted text."""

from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from itertools import groupby
from operator import attrgetter

from django.utils import dateformat, timezone
from markupsafe import Markup, escape

YEAR_GOES_UNSAID = timedelta(days=180)


def web_link(url: str) -> str:
    """Only an http or https address, so that no stored value can become a `javascript:` link."""
    return url if url.lower().startswith(("http://", "https://")) else ""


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


def day(moment: datetime, zone: tzinfo | None = None) -> str:
    local = timezone.localtime(moment, zone)
    return f"{local.day} {local:%b}" + ("" if timezone.now() - moment < YEAR_GOES_UNSAID else f" {local.year}")


def clock(moment: datetime, zone: tzinfo | None = None) -> str:
    """The time alone if it is today, else with its day."""
    local = timezone.localtime(moment, zone)
    is_today = local.date() == datetime.now(local.tzinfo).date()
    return f"{local:%H:%M}" if is_today else f"{day(local, local.tzinfo)}, {local:%H:%M}"


def date(moment: datetime, pattern: str) -> str:
    return dateformat.format(timezone.localtime(moment), pattern)


def by_day[Item](items: Iterable[Item], attribute: str) -> list[tuple[datetime, list[Item]]]:
    """Runs of items whose times fall on one local day, each with the first of those times."""
    moment_of, zone = attrgetter(attribute), timezone.get_current_timezone()
    runs = [list(run) for _, run in groupby(items, lambda item: moment_of(item).astimezone(zone).date())]
    return [(moment_of(run[0]), run) for run in runs]


def marked(pieces: Iterable[tuple[str, bool]]) -> Markup:
    return Markup("".join(f"<mark>{escape(text)}</mark>" if matches else escape(text) for text, matches in pieces))
