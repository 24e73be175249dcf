"""The plain records that readers return."""

import re
from dataclasses import dataclass
from datetime import datetime

LANGUAGE_TAG = re.compile(r"\s*([A-Za-z]{2,3})(?![A-Za-z])")


class ReadError(ValueError):
    """A document cannot be read. The message says why, in words for an administrator."""


@dataclass(slots=True, kw_only=True)
class Item:
    """One entry of a feed, sitemap or front page. Text is plain, and an empty value means unknown."""

    url: str = ""
    title: str = ""
    summary: str = ""
    guid: str = ""
    author: str = ""
    language: str = ""
    published: datetime | None = None


@dataclass(slots=True, kw_only=True)
class StoryRecord:
    """One story of an imported file. `event` is the label that evaluation scores against."""

    id: str = ""
    url: str = ""
    title: str = ""
    text: str = ""
    published: datetime | None = None
    source: str = ""
    language: str = ""
    event: str | None = None


def language_code(tag: str) -> str:
    """Reduce a tag such as `en-GB` or `pt_BR` to its language; anything else gives an empty string."""
    match = LANGUAGE_TAG.match(tag)
    return match[1].lower() if match else ""
