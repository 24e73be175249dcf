"""A briefing as a table with a row for every story."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import UTC

from organizer.briefings.content import Briefing, Citation
from organizer.web.formats import web_link
from organizer.web.plain_text import one_line

COLUMNS = ["section", "item", "mark", "note", "extract", "quoted", "title", "source", "published", "url", "reprint"]
# Without it, Excel reads UTF-8 as the local code page.
BYTE_ORDER_MARK = "\ufeff"

# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, even inside these quotes.
_FORMULA_START = re.compile(r"""(^|;)(?=[ "]*[-=+@＝＋－＠])""")


def render_csv(briefing: Briefing) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({column: _as_text(value) for column, value in row.items()} for row in _rows(briefing))
    return BYTE_ORDER_MARK + output.getvalue()


def _rows(briefing: Briefing) -> Iterator[dict[str, str]]:
    """An item's note and extract are on its first row only. A section's note has a row to itself."""
    for section in briefing.sections:
        name = section.title or briefing.title
        if section.notes:
            yield {"section": name, "note": " ".join(section.notes)}
        for point in section.points:
            item = {"section": name, "item": point.headline, "mark": point.mark.removeprefix("+")}
            quoted = point.extract_outlet if point.extract else ""
            first, *others = [item | _story(story) for story in point.stories] or [item]
            yield first | {"note": " ".join(point.notes), "extract": point.extract, "quoted": quoted}
            yield from others


def _story(story: Citation) -> dict[str, str]:
    return {
        "title": story.title,
        "source": story.outlet,
        "published": f"{story.published.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "url": web_link(story.url),
        "reprint": "yes" if story.is_reprint else "no",
    }


def _as_text(value: str) -> str:
    return _FORMULA_START.sub(r"\1'", one_line(value))
