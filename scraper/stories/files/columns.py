"""Says which of a file's columns holds each field of a story."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from scraper.parsing.items import ReadError
from scraper.stories.files.lines import Row

FULL_TEXT_NAMES = (
    *("text", "maintext", "fulltext", "fullcontent", "bodytext", "fieldsbodytext", "articlebody", "articletext"),
    *("articlecontent", "storytext", "contenttext", "plaintext", "body", "content", "article"),
)
SUMMARY_NAMES = ("description", "summary", "abstract", "shortdescription", "leadparagraph", "excerpt", "snippet")
# The names that exports use, best first, as `simple_name` gives them. The first that has a value in a row is read.
NAMES = {
    "id": ("id", "storiesid", "storyid", "articleid", "uuid", "guid"),
    "url": ("url", "link", "weburl", "articleurl", "storyurl", "permalink", "canonicalurl"),
    "title": ("title", "headline", "headlinemain", "webtitle", "articletitle", "headlinetext", "titlerss", "titlepage"),
    "text": (*FULL_TEXT_NAMES, *SUMMARY_NAMES),
    "published": (
        *("published", "publishedat", "publishdate", "publisheddate", "datepublish", "datepublished", "pubdate"),
        *("publicationdate", "webpublicationdate", "publishedon", "publishtime", "publishedtime", "datetimepub"),
        *("datetime", "date", "datum", "fecha", "timestamp", "createdat", "created"),
        # When a crawler saw the story is nearer the truth than the time of the import.
        *("seendate", "datemodify", "indexeddate", "collectdate", "datedownload"),
    ),
    "source": (
        *("source", "sourcename", "sourcetitle", "medianame", "outlet", "publisher", "publishername", "publication"),
        *("newspaper", "sitename", "sourcedomain", "domain", "site"),
    ),
    "language": ("language", "lang", "languagecode"),
    "event": ("event",),
}
NOT_A_LETTER = re.compile(r"[\W_]+")

Layout = dict[str, list[str]]


def simple_name(name: str) -> str:
    """`Publish Date`, `publish_date` and `publishDate` are one name."""
    return NOT_A_LETTER.sub("", name).casefold()


def read_choice(text: str) -> tuple[str, str]:
    """Reads `published=when` as a field and its column. Raises ReadError."""
    field, equals, column = text.partition("=")
    if not equals or simple_name(field) not in NAMES:
        raise ReadError(f"{text!r} is not FIELD=NAME, where FIELD is one of {', '.join(NAMES)}")
    return simple_name(field), column.strip()


def flatten(row: Row) -> Row:
    """Gives the members of an object columns of their own, such as `source.name`."""
    if dict not in map(type, row.values()):
        return row
    objects = ((name, value) for name, value in row.items() if isinstance(value, dict))
    return row | {f"{name}.{member}": cell for name, value in objects for member, cell in value.items()}


class Columns:
    """`chosen` maps fields to columns, in place of the usual names. An empty name leaves the field unread."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = dict(chosen or {})
        taken = set(map(simple_name, self.chosen.values()))
        self._names = {field: [name for name in names if name not in taken] for field, names in NAMES.items()}
        self._names |= {field: [simple_name(column)] if column else [] for field, column in self.chosen.items()}
        self._layout = lru_cache(maxsize=256)(self._find_layout)

    def layout(self, names: Iterable[str]) -> Layout:
        """For each field that these columns can fill, the columns to try in turn."""
        return self._layout(tuple(names))

    def is_story(self, value: object) -> bool:
        return isinstance(value, dict) and bool(self.filled(value, "title") or self.filled(value, "text"))

    def has_full_text(self, row: Row) -> bool:
        return any(simple_name(name) not in SUMMARY_NAMES for name in self.filled(row, "text"))

    def filled(self, row: Row, field: str) -> list[str]:
        """The field's columns that hold text in this row."""
        row = flatten(row)
        return [name for name in self.layout(row).get(field, ()) if isinstance(row[name], str) and row[name].strip()]

    def _find_layout(self, names: tuple[str, ...]) -> Layout:
        spellings: dict[str, list[str]] = {}
        for name in sorted(names, key=lambda name: name not in NAMES):  # `id` goes before `_id`.
            spellings.setdefault(simple_name(name), []).append(name)
        found = {
            field: [column for name in wanted for column in spellings.get(name, ())]
            for field, wanted in self._names.items()
        }
        return {field: columns for field, columns in found.items() if columns}
