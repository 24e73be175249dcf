"""Cut a page into paragraphs, and note which run of them each element holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from scraper.parsing.articles.boilerplate import Part, classify, is_hidden
from scraper.parsing.html import Element
from scraper.parsing.plain_text import (
    BLOCK_TAGS,
    BREAKING_TAGS,
    CELL_TAGS,
    HEADING_TAGS,
    UNSPACED_SCRIPT,
    element_line,
    tidy,
)

MIN_TEASERS = 3
LONGEST_TEASER = 450
SHORTEST_HEADLINE = 18
MOST_ROWS_JUDGED = 30
LONGEST_NAME_WORDS = 4
FIGURE = re.compile(r"\W?\d[\d\W]*")
SENTENCE_END = re.compile(r"[.!?…।؟][\"'”’»)\]]*(?:\s|$)|[。！？]")


@dataclass(slots=True, eq=False)
class Region:
    """A block-level element. It holds the page's paragraphs from `start` up to `end`."""

    element: Element
    parent: Region | None
    start: int
    end: int = 0
    part: Part = Part.PLAIN
    children: list[Region] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return self.element.tag

    @property
    def kind(self) -> tuple[str, str]:
        """The tag and first class, which are equal for boxes made by one template."""
        return self.tag, (self.element.get("class") or "").strip().partition(" ")[0]

    def holds(self, other: Region) -> bool:
        return self.start <= other.start and other.end <= self.end

    def lineage(self) -> Iterator[Region]:
        """This region, then those that enclose it."""
        region: Region | None = self
        while region:
            yield region
            region = region.parent


@dataclass(slots=True, eq=False)
class Paragraph:
    text: str
    region: Region
    link_share: float
    opening_link_length: int

    @property
    def length(self) -> int:
        """Characters of scripts such as Chinese count double, because they say as much in far fewer characters."""
        return len(self.text) * (2 if not self.text.isascii() and UNSPACED_SCRIPT.search(self.text, 0, 12) else 1)

    @property
    def is_link(self) -> bool:
        return self.link_share >= 0.8

    @property
    def opens_with_headline(self) -> bool:
        if self.is_link:
            return self.length >= SHORTEST_HEADLINE
        # In a paragraph of an article, an opening link is the start of a sentence.
        return self.opening_link_length >= SHORTEST_HEADLINE and self.region.tag != "p"

    @property
    def is_teaser(self) -> bool:
        return self.opens_with_headline and self.text.rstrip("]").endswith(("...", "…"))

    @property
    def is_heading(self) -> bool:
        return self.region.tag in HEADING_TAGS

    @property
    def is_prose(self) -> bool:
        return self.length > 150 or (self.length > 30 and SENTENCE_END.search(self.text) is not None)


class Layout:
    """The page's paragraphs in reading order, and its regions with each one's children before it."""

    def __init__(self, root: Element) -> None:
        self.paragraphs: list[Paragraph] = []
        self.regions: list[Region] = []
        self._region = Region(root, None, start=0)
        self._pieces: list[str] = []
        self._linked_length = 0
        self._opening_link_length = 0
        self._open_links = 0
        self._data_table: Element | None = None
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._close(element)
            elif not self._open(element):
                walk.skip_subtree()

    def within(self, region: Region) -> list[Paragraph]:
        return self.paragraphs[region.start : region.end]

    def linked_boxes(self, region: Region) -> list[Region]:
        """The region's children that are alike and each open with a linked headline, as the stories of a list do."""
        if len(region.children) < MIN_TEASERS:
            return []
        boxes = [child for child in region.children if child.end - child.start > 1 and self._opens_with_link(child)]
        kinds = Counter(box.kind for box in boxes)
        return [box for box in boxes if kinds[box.kind] >= MIN_TEASERS]

    def _opens_with_link(self, region: Region) -> bool:
        opening = self.paragraphs[region.start : min(region.end, region.start + 3)]
        return any(each.is_link and (each.is_heading or each.length >= SHORTEST_HEADLINE) for each in opening)

    def _open(self, element: Element) -> bool:
        """Start an element, and return whether to read inside it."""
        tag = element.tag
        if tag in ("nav", "footer") and next(element.iter("p", "h1"), None) is None:
            self._end_paragraph()
            return False  # Menus are much of a page, and hold nothing of use.
        if tag == "table" and self._data_table is None and _is_data_table(element):
            self._data_table = element
        elif self._data_table is not None and tag not in ("tr", "caption"):
            # A row is one line, whatever its cells hold and however they are named.
            self._add(" " if tag in BREAKING_TAGS or tag in CELL_TAGS else "")
            if is_hidden(element):
                return False
            self._add(element.text)
            return True
        if tag == "a":
            self._open_links += "href" in element.attrib
        if tag == "br":
            self._end_paragraph()
        elif tag in BLOCK_TAGS or (len(element) and _holds_blocks(element)):
            if self._region.element is not element:
                self._end_paragraph()
                self._region = Region(element, self._region, start=len(self.paragraphs))
        elif tag in CELL_TAGS:
            self._add(" ")
        elif tag != "a" and self._is_inline_boilerplate(element):
            return False
        self._add(element.text)
        return True

    def _is_inline_boilerplate(self, element: Element) -> bool:
        if not (element.text or len(element)) or classify(element) is Part.PLAIN:
            return False
        # A date or a name marked up in the middle of a sentence is part of the sentence.
        in_sentence = self._pieces and (element.tail or "").strip()
        return is_hidden(element) or (not in_sentence and element.find(".//p") is None)

    def _close(self, element: Element) -> None:
        region = self._region
        if element is region.element:
            self._end_paragraph()
            region.end = len(self.paragraphs)
            if region.end > region.start:
                is_row = region.tag == "tr" and self._data_table is not None and not is_hidden(element)
                region.part = Part.PLAIN if is_row or region.tag in ("html", "body") else classify(element)
                self.regions.append(region)
                if region.parent:
                    region.parent.children.append(region)
            self._region = region.parent or region
        if element is self._data_table:
            self._data_table = None
        elif self._data_table is not None:
            self._add(" " if element.tag in BREAKING_TAGS else "")
        elif element.tag == "a":
            self._open_links -= "href" in element.attrib
        self._add(element.tail)

    def _add(self, text: str | None) -> None:
        if text and (self._pieces or not text.isspace()):
            self._pieces.append(text)
            if self._open_links:
                self._linked_length += len(text.strip())
                if len(self._pieces) == 1:
                    self._opening_link_length = self._linked_length

    def _end_paragraph(self) -> None:
        if not self._pieces:
            return
        if text := tidy("".join(self._pieces)):
            paragraph = Paragraph(
                text, self._region, min(self._linked_length / len(text), 1), self._opening_link_length
            )
            self.paragraphs.append(paragraph)
            self._region.paragraphs.append(paragraph)
        self._pieces, self._linked_length, self._opening_link_length = [], 0, 0


def _is_data_table(table: Element) -> bool:
    """Whether the table holds results or figures, rather than laying out the page or a list of headlines."""
    rows = [[cell for cell in row if cell.tag in CELL_TAGS] for row in islice(table.iter("tr"), MOST_ROWS_JUDGED)]
    if sum(len(row) > 1 for row in rows) < 2 or table.find(".//table") is not None:
        return False
    texts = [element_line(cell) for row in rows for cell in row]
    if max(map(len, texts)) > LONGEST_TEASER:
        return False
    headlines = sum(len(element_line(link).split()) > LONGEST_NAME_WORDS for link in table.iter("a"))
    has_figures = sum(FIGURE.fullmatch(text) is not None for text in texts) * 2 >= len(rows)
    return headlines * 2 < len(rows) and (has_figures or table.find(".//th") is not None)


def _holds_blocks(element: Element) -> bool:
    """Table cells, spans and custom elements serve as containers on many sites."""
    return any(child.tag in BLOCK_TAGS for child in element) or (
        element.tag in CELL_TAGS and len(element.findall(".//br")) > 3
    )
