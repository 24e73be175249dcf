"""Whatever is scraped or typed stays text, as real parsers read each format."""

import csv
import io
from datetime import UTC, datetime

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from organizer.briefings.as_csv import COLUMNS, render_csv
from organizer.briefings.as_html import render_html
from organizer.briefings.as_markdown import render_markdown
from organizer.briefings.content import Briefing, Citation, Point, Section
from organizer.web.plain_text import one_line

NOON = datetime(2025, 3, 4, 12, tzinfo=UTC)
PLAIN = "PLAIN"
PIECES = [
    *"\\`*_[]()<>|~#$!&-+=@:;,\"' \t\r\n\u2028＝x1.",
    *("<b>", "<script>", "&amp;", "&#35;", "![a](b)", "1. ", "2) ", "---", "```", "    ", "\n\n", "[a]: b", "=1+1"),
    *("https://a.example", "www.a.example", "<https://a.example>", "~~", "**"),
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=["Cs"]), min_size=1, max_size=8)
texts = texts.map("".join).filter(one_line)
markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def briefing(text, url="https://a.example/"):
    point = Point(text, [Citation(text, text, url, NOON), Citation(text, text, "", NOON)], text, text, notes=[text])
    return Briefing(text, [Section(notes=[text]), Section(text, [text], [point])], NOON)


def read(html):
    """Its elements and its characters. Paragraphs are left out, since each line of a note makes one."""
    root = lxml.html.document_fromstring(html).body
    return [element.tag for element in root.iter() if element.tag != "p"], "".join(root.text_content().split())


def assert_same_shape(render, text):
    tags, words = read(render(briefing(PLAIN)))
    assert read(render(briefing(text))) == (tags, words.replace(PLAIN, "".join(one_line(text).split())))


@settings(max_examples=300)
@given(texts)
def test_markdown_shows_any_text_as_written(text):
    assert_same_shape(lambda each: markdown.render(render_markdown(each)), text)


@given(texts.map(one_line))
def test_html_shows_any_text_as_written(text):
    assert_same_shape(render_html, text)


@given(texts)
def test_an_address_cannot_break_out_of_its_link(tail):
    page = markdown.render(render_markdown(briefing(PLAIN, f"https://a.example/{tail}")))
    assert read(page) == read(markdown.render(render_markdown(briefing(PLAIN))))


def test_an_ordinary_address_comes_through_markdown_unchanged():
    url = "https://a.example/b_c?d=1&e=%20&copy;#f"
    page = lxml.html.fromstring(markdown.render(render_markdown(briefing(PLAIN, url))))
    assert page.xpath("//a/@href") == [url]


@pytest.mark.parametrize("render", [render_html, render_markdown, render_csv])
def test_only_web_addresses_are_linked(render):
    assert "javascript" not in render(briefing(PLAIN, "javascript:alert(1)"))


@settings(max_examples=300)
@given(texts)
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_assumes(text):
    table = render_csv(briefing(text)).removeprefix("\ufeff")

    for separator in ",;\t":
        for row in csv.reader(io.StringIO(table, newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    assert [list(row) for row in rows] == [COLUMNS] * 4
    for column in ("section", "item", "note", "extract", "quoted", "title", "source"):
        assert rows[2][column].replace("'", "") == one_line(text).replace("'", "")
