"""Chooses and numbers the sources that HTML and Markdown briefings cite, and writes the lines that both share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from django.urls import reverse
from django.utils import timezone

from organizer.briefings.content import Briefing, Citation, Point, Section
from organizer.web.formats import web_link

SOURCES_NAMED = 5
UNNAMED = "Unnamed source"


@dataclass(frozen=True)
class Source:
    number: int
    title: str
    url: str
    credit: str


@dataclass(frozen=True)
class CitedPoint:
    point: Point
    # Its dates and how much was written on it.
    summary: str
    # Who said the extract, with the number of that source.
    attribution: str
    sources: list[Source]
    unnamed_count: int
    # The cluster's page, when the site's address is known.
    url: str


def cite_sections(briefing: Briefing, site: str) -> list[tuple[Section, list[CitedPoint]]]:
    """Sources are numbered through the whole briefing."""
    numbers = count(1)
    return [(section, [_cite(point, numbers, site) for point in section.points]) for section in briefing.sections]


def byline_of(briefing: Briefing) -> str:
    items = len(briefing.points)
    made = f"{_date(briefing.made_at)}, {timezone.localtime(briefing.made_at):%H:%M %Z}"
    return f"Briefing of {made} · {items:,} item{'' if items == 1 else 's'}"


def _cite(point: Point, numbers: Iterator[int], site: str) -> CitedPoint:
    quoted = _quoted_story(point)
    attribution, sources = point.extract_outlet or UNNAMED, []
    for story in _choose_stories(point.stories, quoted):
        credit = f"{story.outlet or UNNAMED}, {_date(story.published)}"
        sources.append(Source(next(numbers), story.title or "Untitled", web_link(story.url), credit))
        if story is quoted:
            attribution += f" [{sources[-1].number}]"
    url = site + reverse("cluster", args=[point.cluster_id]) if site and point.cluster_id else ""
    return CitedPoint(point, _summarise(point.stories), attribution, sources, len(point.stories) - len(sources), url)


def _quoted_story(point: Point) -> Citation | None:
    """A number is given only when it is certain which story the extract is from."""
    stories = [story for story in point.stories if story.outlet == point.extract_outlet]
    if len(stories) > 1:
        stories = [story for story in stories if story.story_id and story.story_id == point.quoted_story_id]
    return stories[0] if stories and point.extract else None


def _choose_stories(stories: list[Citation], quoted: Citation | None) -> list[Citation]:
    """The quoted story, the first report, then the latest of each other outlet; in order of time."""
    originals = [story for story in _own(stories) if not story.is_reprint] or _own(stories)
    chosen = dict.fromkeys(filter(None, [quoted, *originals[:1]]))
    for other_outlets_only in (True, False):
        for story in reversed(originals):
            if len(chosen) >= SOURCES_NAMED:
                break
            if not other_outlets_only or all(story.outlet != other.outlet for other in chosen):
                chosen[story] = None
    return sorted(chosen, key=lambda story: (story.is_secondary, story.published))


def _own(stories: list[Citation]) -> list[Citation]:
    """A story that is mainly about another event gives no source, date or outlet, unless there is no other."""
    return [story for story in stories if not story.is_secondary] or stories


def _summarise(stories: list[Citation]) -> str:
    if not stories:
        return ""
    own = _own(stories)
    dates = " to ".join(dict.fromkeys([_date(own[0].published), _date(own[-1].published)]))
    if len(stories) == 1:
        return dates
    outlets = len({story.outlet for story in own if story.outlet and not story.is_reprint})
    if not outlets:
        return f"{dates} · {len(stories):,} stories"
    return f"{dates} · {len(stories):,} stories from {outlets} independent outlet{'' if outlets == 1 else 's'}"


def _date(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return f"{local.day} {local:%b %Y}"
