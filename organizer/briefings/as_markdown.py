"""A briefing as CommonMark, which also reads as plain text."""

import re
from urllib.parse import quote

from organizer.briefings.citing import CitedPoint, byline_of, cite_sections
from organizer.briefings.content import Briefing
from organizer.web.plain_text import one_line

_MARKUP = re.compile(
    r"""
      [\\`*_\[\]<>|~\#$^{}]  # inline markup, with that of tables, formulas and attributes
    | &(?=\#?\w+;)           # an entity
    | ^[-+=:]                # the start of a list, rule or definition
    | :(?=//) | (?<=www)\. | @  # a bare address, which some readers would link
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITY = re.compile(r"&(?=#?\w+;)")


def render_markdown(briefing: Briefing, site: str = "") -> str:
    blocks = [f"# {escape(briefing.title)}", escape(byline_of(briefing))]
    for section, points in cite_sections(briefing, site):
        if section.title:
            blocks.append(f"## {escape(section.title)}")
        blocks += [escape(section.remark), *_paragraphs(section.notes)]
        for cited in points:
            blocks += _point(cited, "###" if section.title else "##")
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape(text: str) -> str:
    """One line that a Markdown reader shows as written."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _point(cited: CitedPoint, heading: str) -> list[str]:
    point = cited.point
    blocks = [f"{heading} {escape(point.headline)}", escape(" · ".join(filter(None, [point.mark, cited.summary])))]
    if point.extract:
        blocks.append(f"> {escape(point.extract)} — {escape(cited.attribution)}")
    if notes := _paragraphs(point.notes):
        blocks += [f"**Note:** {notes[0]}", *notes[1:]]
    sources = [f"{each.number}. {_link(each.title, each.url)} — {escape(each.credit)}" for each in cited.sources]
    blocks.append("\n".join(sources))
    if cited.unnamed_count:
        blocks.append(_link(f"{cited.unnamed_count:,} more", cited.url))
    return blocks


def _paragraphs(notes: list[str]) -> list[str]:
    return list(filter(None, (escape(line) for note in notes for line in note.splitlines())))


def _link(text: str, url: str) -> str:
    if not url:
        return escape(text)
    address = _ENTITY.sub(r"\\&", quote(url, safe="%/:?#@!$&'*+,;="))
    return f"[{escape(text)}]({address})"
