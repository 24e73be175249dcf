"""HTML to plain text."""

import html
import re

from lxml import etree

from scraper.parsing.html import Element, parse_html
from scraper.parsing.items import ReadError

BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li",
    "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tr", "ul",
})  # fmt: skip
HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BREAKING_TAGS = BLOCK_TAGS | {"br"}
CELL_TAGS = frozenset({"td", "th"})
UNREAD_TAGS = ("script", "style", "template", "noscript", "svg", "iframe", "object", "video", "audio", "rt")
# Real markup often leaves these open. Any other lone tag, as in "the <dialog> element", is what the author typed.
OFTEN_UNCLOSED_TAGS = frozenset({"br", "hr", "p", "li", "wbr"})
# A shortened title may have lost its closing tag. Real markup touches the next word, while a typed tag does not.
EMPHASIS_BEFORE_WORD = re.compile(r"<(b|i|u|em|strong|span)>\w", re.IGNORECASE)

BARE_TAG = re.compile(r"<([A-Za-z][^\s<>/=]*+)[^<>=/]*+>")
UNFINISHED_TAG = re.compile(r"<(?=[A-Za-z][^<>=]*(?:<|$)|/[^A-Za-z])")
# In "x<y and y=3" a plain word follows the name, where a real tag has an attribute's value or a quotation mark.
COMPARISON = re.compile(r"""<(?!img\b)([A-Za-z][^\s<>/="]*+)(?=\s++[^\s<>="]++\s[^<>"]*+(?!"))""")
CLOSING_TAG = re.compile(r"</([A-Za-z][^\s<>]*)")
BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


def plain_title(markup: str) -> str:
    """One line of plain text, for a title or a name."""
    return " ".join(plain_text(markup).split())


def plain_text(markup: str) -> str:
    """Plain text with blank lines between paragraphs. Markup is removed, but angle brackets meant as text stay."""
    # Without this, the "&copy" of an address such as "?a=1&copy=2" would turn into "©".
    markup = BARE_AMPERSAND.sub("&amp;", INVISIBLE.sub("", markup))
    if "<" in markup:
        markup = _escape_typed_tags(markup)
    if "<" in markup:
        try:
            root = parse_html(f"<body>{markup}")
        except ReadError:  # One summary that is over the limits must not make the whole feed fail.
            return ""
        etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
        return element_text(root)
    paragraphs = (tidy(paragraph) for paragraph in BLANK_LINE.split(html.unescape(markup)))
    return "\n\n".join(filter(None, paragraphs))


def element_text(element: Element) -> str:
    """The text inside an element, with paragraphs split by blank lines."""
    paragraphs: list[list[str]] = [[]]
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if node.tag in BREAKING_TAGS:
            paragraphs.append([])
        elif node.tag in CELL_TAGS:
            paragraphs[-1].append(" ")
        if event == "start":
            paragraphs[-1].append(node.text or "")
        elif node is not element:
            paragraphs[-1].append(node.tail or "")
    return "\n\n".join(filter(None, (tidy("".join(pieces)) for pieces in paragraphs)))


def element_line(element: Element) -> str:
    """The text inside an element, on one line."""
    return element_text(element).replace("\n\n", " ")


def tidy(text: str) -> str:
    """Collapse white space, and remove characters that show nothing or that a database refuses."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(INVISIBLE.sub("", text).split())


def _escape_typed_tags(markup: str) -> str:
    names = CLOSING_TAG.findall(markup) + EMPHASIS_BEFORE_WORD.findall(markup)
    real_tags = OFTEN_UNCLOSED_TAGS | {name.lower() for name in names}
    if "table" in real_tags or "dl" in real_tags:
        real_tags |= {"tbody", "tr", "td", "th", "dt", "dd"}

    def escape_unless_real(tag: re.Match[str]) -> str:
        return tag[0] if tag[1].lower() in real_tags else "&lt;" + tag[0][1:]

    return UNFINISHED_TAG.sub("&lt;", COMPARISON.sub(escape_unless_real, BARE_TAG.sub(escape_unless_real, markup)))
