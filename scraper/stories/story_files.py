"""Stream the stories of a JSON Lines or CSV file, which may be compressed."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from scraper.parsing.dates import AmbiguousDateError, DateError, DateOrder, evident_order, read_date
from scraper.parsing.items import ReadError, StoryRecord
from scraper.parsing.languages import language_code
from scraper.stories.story_rows import NumberedRows, Row, read_rows

# What spreadsheets, databases and data frames write for "no value".
NO_DATE = frozenset({"", "-", "null", "none", "nan", "nat", "n/a", "na", "#n/a", "\\n"})
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


@dataclass(frozen=True, slots=True)
class BadLine:
    """Why a line was left out. With no line number, the fault ended the reading of the file."""

    path: Path
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}" if self.line is None else f"{self.path}, line {self.line}: {self.cause}"


class StoryFile:
    """Iterate to get each story or fault in turn. `position` runs from 0 to `size`, in bytes on disk."""

    def __init__(self, path: Path | str, *, zone: tzinfo = UTC, date_order: DateOrder | None = None) -> None:
        self.path = Path(path)
        self.zone = zone
        self.date_order = date_order
        self.size = self.path.stat().st_size if self.path.is_file() else 0
        self._file: io.BufferedReader | None = None

    @property
    def position(self) -> int:
        if self._file is None:
            return 0
        return self._file.tell() if self.size and not self._file.closed else self.size

    def __iter__(self) -> Iterator[StoryRecord | BadLine]:
        try:
            with self.path.open("rb") as file:
                self._file = file
                for number, row in self._rows(file):
                    yield self._record_or_fault(number, row)
        except ReadError as error:
            yield BadLine(self.path, None, str(error))
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, UnicodeError) as error:
            yield BadLine(self.path, None, f"the file is damaged or cut short: {error}")
        except OSError as error:
            yield BadLine(self.path, None, error.strerror or str(error))

    def _rows(self, file: io.BufferedReader) -> NumberedRows:
        content: Any = file
        if file.peek().startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=file)
        elif file.peek().startswith(b"\xfd7zXZ"):
            content = lzma.LZMAFile(file)  # noqa: SIM115 (closing `file` is enough)
        elif file.peek().startswith(b"PK\x03\x04"):
            raise ReadError("this is a workbook or zip archive; save or unpack it as CSV")
        encoding, _ = read_bom(content.peek(4))
        # Undecodable bytes are kept as escapes, so that they spoil their own line and no other.
        return read_rows(io.TextIOWrapper(content, encoding or "utf-8", errors="surrogateescape"))

    def _record_or_fault(self, number: int, row: Row | ReadError) -> StoryRecord | BadLine:
        if isinstance(row, ReadError):
            return BadLine(self.path, number, str(row))
        try:
            return story_record(row, self._published(_text(row, "published")))
        except AmbiguousDateError as error:
            return BadLine(self.path, number, f"{error}; say which with --date-order dmy or --date-order mdy")
        except (ReadError, DateError) as error:
            return BadLine(self.path, number, str(error))

    def _published(self, text: str) -> datetime | None:
        if text.lower() in NO_DATE:
            return None
        try:
            return read_date(text, self.zone, self.date_order)
        except AmbiguousDateError:
            return read_date(text, self.zone, self._evident_order)

    @cached_property
    def _evident_order(self) -> DateOrder | None:
        """The order of day and month that the file's other dates show, if they agree."""
        if not self.size:  # A pipe cannot be read twice.
            return None
        with self.path.open("rb") as file:
            rows = (row for _, row in self._rows(file) if isinstance(row, dict))
            orders = {evident_order(str(row.get("published"))) for row in rows} - {None}
        return orders.pop() if len(orders) == 1 else None


def story_record(row: Row, published: datetime | None) -> StoryRecord:
    """Check and tidy one row's values. Raises ReadError."""
    title, text = _text(row, "title"), _text(row, "text")
    if not title and not text:
        raise ReadError("the story has neither a title nor a text")
    return StoryRecord(
        id=_identifier(row),
        url=_text(row, "url"),
        title=" ".join(title.split()),
        text=text.replace("\r\n", "\n") if "\r" in text else text,
        published=published,
        source=_text(row, "source"),
        # Evaluation reads these records without storing them, and needs the same codes.
        language=language_code(_text(row, "language")),
        event=None if isinstance(row.get("event"), dict | list) else _text(row, "event") or None,
    )


def _identifier(row: Row) -> str:
    text = _text(row, "id")
    # Different stories would share a rounded id, and all but one would be taken for repeats.
    if ROUNDED_NUMBER.fullmatch(text) or (isinstance(row.get("id"), float) and abs(row["id"]) > 2**53):
        raise ReadError(f"the id {text} is a rounded number; save ids as text")
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _text(row: Row, field: str) -> str:
    value = row.get(field)
    if isinstance(value, str):
        return value.replace("\x00", "").strip()  # PostgreSQL cannot store NUL.
    if value is None:
        return ""
    if isinstance(value, dict | list):
        raise ReadError(f"{field!r} must be text, not a list or an object")
    return str(int(value)) if value == int(value) else str(value)
