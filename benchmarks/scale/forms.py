"""Makes other kinds of news from English articles: shorter, longer, or in other scripts.

Those in other scripts claim a language that has no word list, since their words are made up.
"""

import string
import zlib
from collections.abc import Callable, Iterator
from typing import Any

Stories = list[dict[str, Any]]

_STORIES_IN_A_LONG_ONE = 10
_CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
_TO_CYRILLIC = str.maketrans(string.ascii_letters, _CYRILLIC + _CYRILLIC.upper())
_HAN_CHARACTERS = 3500


def _headlines(stories: Stories) -> Iterator[dict[str, Any]]:
    return (story | {"text": ""} for story in stories)


def _long_articles(stories: Stories) -> Iterator[dict[str, Any]]:
    for start in range(0, len(stories), _STORIES_IN_A_LONG_ONE):
        texts = [story["text"] for story in stories[start : start + _STORIES_IN_A_LONG_ONE]]
        yield stories[start] | {"text": "\n".join(texts)}


def _respelt(stories: Stories, language: str, spell: Callable[[str], str]) -> Iterator[dict[str, Any]]:
    return (
        story | {"title": spell(story["title"]), "text": spell(story["text"]), "language": language}
        for story in stories
    )


def _in_han(text: str) -> str:
    """Each word as two characters, with no spaces."""
    return "".join(
        chr(0x4E00 + code % _HAN_CHARACTERS)
        + chr(0x4E00 + (code >> 16) % _HAN_CHARACTERS)
        + {",": "，", ".": "。"}.get(word[-1], "")
        for word in text.lower().split()
        for code in [zlib.crc32(word.strip(",.").encode())]
    )


FORMS: dict[str, Callable[[Stories], Iterator[dict[str, Any]]]] = {
    "500 words": iter,
    "headlines only": _headlines,
    "5,000 words": _long_articles,
    "Cyrillic": lambda stories: _respelt(stories, "mn", lambda text: text.translate(_TO_CYRILLIC)),
    "Han, without spaces": lambda stories: _respelt(stories, "yue", _in_han),
}
