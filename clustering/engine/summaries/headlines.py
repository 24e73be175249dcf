"""What a cluster shows of its central story: a headline and an opening sentence or two."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clustering.engine.text.datelines import without_dateline
from clustering.engine.text.shortening import shorten
from clustering.engine.text.titles import strip_outlet

_LONGEST_HEADLINE = 200
_LONGEST_EXTRACT = 360
_ENOUGH_EXTRACT = 140
_SEARCHED_CHARACTERS = 2500
_SHORTEST_SENTENCE = 45

_WORD_START = re.compile(r"\b\w{4,5}")
_SENTENCE_END = re.compile(r"[.!?]['\"”’»]?(?=\s+['\"“‘«¿¡]?(\w)|\s*$)|[。！？।؟][」”]?")
_ABBREVIATION = re.compile(
    r"(?:\b\w|\b(?:Mr|Mrs|Ms|Dr|St|Mt|Ft|Jr|Sr|Sen|Rep|Gov|Gen|Lt|Sgt|Col|Capt|Det|Prof|Rev|No|vs|Inc|Corp|Co|Ave"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Calif|Fla))$"
)
_BOILERPLATE = re.compile(
    r"https?://|©|\b(?:sign up|subscribe|newsletter|cookies|javascript|click here|your (?:browser|inbox)|getty images"
    r"|all rights reserved|(?:ap|file) photo|photo(?:graph)?(?::| by))|^(?:updated|published|posted|by)\b.*\d:\d\d"
)


class Presentation(NamedTuple):
    headline: str
    extract: str


def present(title: str, text: str, outlet: str) -> Presentation:
    """A story's headline and extract.

    Without a title, its first real sentence is the headline, and the extract follows.
    """
    title = strip_outlet(title, outlet).strip()
    sentences = _opening_sentences(text[:_SEARCHED_CHARACTERS], title)
    headline = title or next(sentences, text)
    extract = next(sentences, "")
    if len(extract) < _ENOUGH_EXTRACT:
        following = next(sentences, "")
        if len(extract) + len(following) < _LONGEST_EXTRACT:
            extract = f"{extract} {following}"
    return Presentation(_one_line(headline, _LONGEST_HEADLINE) or "Untitled", _one_line(extract, _LONGEST_EXTRACT))


def _opening_sentences(text: str, title: str) -> Iterator[str]:
    """The sentences from the first that shares a word with the title, which skips most bylines and captions."""
    lowered = text.lower()
    echoes = [start for start in _WORD_START.findall(title[:_LONGEST_HEADLINE].lower()) if start in lowered]
    begun = False
    for paragraph in filter(None, text.splitlines()):
        for sentence in _split_sentences(paragraph if begun else without_dateline(paragraph.strip(" \t-•*"))):
            if _BOILERPLATE.search(sentence.lower()) or sentence.rstrip(".") == title.rstrip("."):
                continue
            if not begun and len(sentence.encode()) >= _SHORTEST_SENTENCE:
                begun = not echoes or any(map(sentence.lower().__contains__, echoes))
            if begun:
                yield sentence
    if not begun and "\n" not in text and text != title and not _BOILERPLATE.search(lowered):
        # No whole sentence was found. The text is a short or cut-off summary, or its script has no full stops.
        yield text


def _split_sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(paragraph):
        goes_on = end[1] and (end[1].islower() or _ABBREVIATION.search(paragraph, max(end.start() - 6, 0), end.start()))
        if not goes_on:
            yield paragraph[start : end.end()].strip()
            start = end.end()


def _one_line(text: str, length: int) -> str:
    # Only the start can be kept, so the white space of the rest need not be tidied.
    start = " ".join(text[: 2 * length].split())
    # This text is nearly always one sentence, so a full stop inside it belongs to an abbreviation such as "U.S.".
    return shorten(start, length, prefer_sentence=False)
