"""Finds the stories in JSON: one to a line, in a list, or in a list that an object wraps."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from scraper.parsing.items import ReadError
from scraper.stories.files.columns import Columns
from scraper.stories.files.lines import MAX_LINE_LENGTH, NOT_UTF8, TOO_LONG, LongLine, PlacedRow, Row

MAX_WRAPPERS = 3
LIST_NAMES = frozenset({"stories", "articles", "items", "results", "data", "docs", "posts", "news", "entries"})
SPACE = re.compile(r"[\s,:]*")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
# Accepts what Python's json module writes and orjson refuses: NaN, and half an emoji where a text was cut.
LENIENT = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def read_json(text: str) -> Any:
    """Raises ReadError."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if UNDECODED_BYTE.search(text):
            raise ReadError(NOT_UTF8) from error
        try:
            return orjson.loads(json.dumps(LENIENT.decode(text), ensure_ascii=False).encode(errors="ignore"))
        except ValueError, TypeError, RecursionError:
            line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
            raise ReadError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from error


def as_row(value: object) -> Row | ReadError:
    return value if isinstance(value, dict) else ReadError("not a JSON object")


def listed_stories(value: object, columns: Columns, depth: int = 0) -> list[Any] | None:
    """The stories that a list, or an object round one, holds. None for anything else, such as a single story."""
    if isinstance(value, list):
        return value if not depth or _has_stories(value, columns) else None
    if not isinstance(value, dict) or depth >= MAX_WRAPPERS:
        return None
    if not (nested := {name: member for name, member in value.items() if isinstance(member, dict | list)}):
        return None
    if table := _data_frame_rows(value):
        return table
    # A wrapper may have a title and a description of its own, and a story may list related ones.
    if is_titled := columns.is_story(value):
        if columns.has_full_text(value) or (columns.filled(value, "url") and columns.filled(value, "published")):
            return None
        nested = {name: member for name, member in nested.items() if name in LIST_NAMES and member}
    lists = [stories for member in nested.values() if (stories := listed_stories(member, columns, depth + 1))]
    if lists:
        return [story for stories in lists for story in stories]
    if not is_titled and len(value) == len(nested) and all(map(columns.is_story, nested.values())):
        return list(nested.values())
    return [] if any(nested.get(name) == [] for name in LIST_NAMES) else None


def _has_stories(values: list[Any], columns: Columns) -> bool:
    return any(map(columns.is_story, values[:20]))


def _data_frame_rows(value: dict[str, Any]) -> list[Row]:
    """By default, pandas writes each column as an object from row numbers to values."""
    if not all(isinstance(cells, dict) and all(map(str.isdecimal, cells)) for cells in value.values()):
        return []
    rows: dict[str, Row] = {}
    for name, cells in value.items():
        for number, cell in cells.items():
            rows.setdefault(number, {})[name] = cell
    return list(rows.values())


def is_json_lines(first: str, following: list[str], columns: Columns) -> bool:
    """Whether the first line is a whole story, or a broken one with a whole one after it."""
    if first.lstrip().startswith("["):
        return False
    try:
        return listed_stories(read_json(first), columns) is None
    except ReadError:
        if first.rstrip().endswith(("{", "[")) or len(first) > MAX_LINE_LENGTH:
            return False
        return next(filter(str.strip, following), "{").startswith("{")


def line_rows(lines: Iterator[str], columns: Columns) -> Iterator[PlacedRow]:
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            if isinstance(line, LongLine):
                raise ReadError(TOO_LONG)
            value = read_json(line)
        except ReadError as error:
            yield f"line {number}", error
        else:
            stories = listed_stories(value, columns, depth=1)
            yield from ((f"line {number}", as_row(story)) for story in ([value] if stories is None else stories))


def document_rows(pieces: Iterator[str], columns: Columns) -> Iterator[PlacedRow]:
    """Reads one JSON value after another, of any size. Raises ReadError where the syntax breaks."""
    for number, row in enumerate(_Document(pieces, columns).rows(), 1):
        yield f"story {number}", row


class _Document:
    """Decodes a value whole if it can. One that is too long or broken is opened, to read its members one by one."""

    def __init__(self, pieces: Iterator[str], columns: Columns) -> None:
        self._pieces, self._columns = pieces, columns
        self._text, self._at, self._lines_dropped = "", 0, 0
        self._has_more = True

    def rows(self) -> Iterator[Row | ReadError]:
        while opening := self._peek():
            if opening == "[":
                yield from self._elements()
                continue
            try:
                value = self._value()
            except ReadError as error:
                if opening != "{":
                    raise
                found = False
                for row in self._wrapped_rows(depth=1):
                    found = True
                    yield row
                if not found:
                    yield error
            else:
                stories = listed_stories(value, self._columns) if isinstance(value, dict) else None
                yield from map(as_row, [value] if stories is None else stories)

    def _elements(self) -> Iterator[Row | ReadError]:
        self._at += 1
        while self._peek() != "]":
            source = self._source()
            try:
                value = read_json(source)
            except ReadError as error:
                yield error
            else:
                stories = listed_stories(value, self._columns, depth=1)  # A list may hold the pages of an answer.
                yield from map(as_row, [value] if stories is None else stories)
        self._at += 1

    def _wrapped_rows(self, depth: int) -> Iterator[Row | ReadError]:
        self._at += 1
        while self._peek() != "}":
            self._source()
            opening = self._peek()
            if opening == "[":
                has_stories = False
                for row in self._elements():
                    if has_stories := has_stories or self._columns.is_story(row):
                        yield row
            elif opening == "{" and depth < MAX_WRAPPERS:
                yield from self._wrapped_rows(depth + 1)
            else:
                self._source()
        self._at += 1

    def _value(self) -> Any:
        start = self._at
        source = self._source()
        try:
            return read_json(source)
        except ReadError:
            self._at = start
            raise

    def _source(self) -> str:
        """Passes over the next value, and returns its text."""
        start = self._at
        try:
            _, self._at = LENIENT.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            line = self._lines_dropped + error.lineno
            is_unfinished = error.msg.startswith("Unterminated") or error.pos - start > MAX_LINE_LENGTH
            if is_unfinished and self._has_more:
                raise ReadError(f"a value at line {line} is {TOO_LONG}") from error
            if is_unfinished or not self._text[error.pos :].strip():
                raise ReadError(f"the JSON is cut short at line {line}") from error
            raise ReadError(f"not valid JSON at line {line}, column {error.colno}: {error.msg}") from error
        except (ValueError, RecursionError) as error:
            raise ReadError(f"not valid JSON: {error}") from error
        return self._text[start : self._at]

    def _peek(self) -> str:
        """The first character of the next value or closing bracket. The longest value allowed fits in what is read."""
        while True:
            self._at += len(next(SPACE.finditer(self._text, self._at))[0])
            if not self._has_more or len(self._text) - self._at > MAX_LINE_LENGTH:
                return self._text[self._at : self._at + 1]
            self._read_on()

    def _read_on(self) -> None:
        self._lines_dropped += self._text.count("\n", 0, self._at)
        kept = [self._text[self._at :]]
        length = len(kept[0])
        for piece in self._pieces:
            kept.append(piece)
            length += len(piece)
            if length > 2 * MAX_LINE_LENGTH:
                break
        else:
            self._has_more = False
        self._text, self._at = "".join(kept), 0
