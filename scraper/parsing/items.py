"""The plain records that readers return."""

from dataclasses import dataclass
from datetime import datetime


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
    language: str = ""  # The tag as stated, such as "en-GB".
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
