"""Streams the stories of a JSON or CSV file, which may be compressed."""

import gzip
import io
import lzma
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from scraper.parsing.dates import AmbiguousDateError, DateError, DateOrder, evident_order, read_date
from scraper.parsing.items import ReadError, StoryRecord
from scraper.stories.files.columns import Columns
from scraper.stories.files.lines import DAMAGE, PlacedRow, Row, explain_damage
from scraper.stories.files.records import Cells, story_record
from scraper.stories.files.rows import read_rows
from scraper.stories.files.survey import ROWS_SURVEYED, Survey, sample_rows


@dataclass(frozen=True, slots=True)
class BadLine:
    """Why a story was left out. With no `place`, such as "line 12", the fault ended the reading of the file."""

    path: Path
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}, {self.place}: {self.cause}" if self.place else f"{self.path}: {self.cause}"


class StoryFile:
    """Iterate to get each story or fault in turn. `position` runs from 0 to `size`, in bytes on disk.

    Afterwards, `renamed` names the columns that were read as a field of another name.
    """

    def __init__(
        self,
        path: Path | str,
        *,
        zone: tzinfo = UTC,
        date_order: DateOrder | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        self.path = Path(path)
        self.zone = zone
        self.date_order = date_order
        self.size = self.path.stat().st_size if self.path.is_file() else 0
        self.renamed = ""
        self._columns = Columns(columns)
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
                rows = self._rows(file)
                first = list(islice(rows, ROWS_SURVEYED))
                survey = self._survey(first)
                # A pipe cannot be read twice.
                if len(first) == ROWS_SURVEYED and self.size and not survey.is_complete():
                    with self.path.open("rb") as again:
                        survey = self._survey(self._rows(again))
                survey.check()
                self.renamed = survey.describe()
                for place, row in chain(first, rows):
                    yield self._record_or_fault(place, row)
        except ReadError as error:
            yield BadLine(self.path, "", str(error))
        except DAMAGE as error:
            yield BadLine(self.path, "", explain_damage(error))
        except OSError as error:
            yield BadLine(self.path, "", error.strerror or str(error))

    def _survey(self, rows: Iterable[PlacedRow]) -> Survey:
        return Survey(list(sample_rows(row for _, row in rows)), self._columns, "--column ")

    def _rows(self, file: io.BufferedReader) -> Iterator[PlacedRow]:
        content: Any = file
        if file.peek().startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=file)
        elif file.peek().startswith(b"\xfd7zXZ"):
            content = lzma.LZMAFile(file)  # noqa: SIM115 (it is closed with `text`)
        elif file.peek().startswith(b"PK\x03\x04"):
            raise ReadError("this is a workbook or zip archive; save or unpack it as CSV")
        encoding, _ = read_bom(content.peek(4))
        # Undecodable bytes are kept as escapes, so that they spoil their own line and no other.
        with io.TextIOWrapper(content, encoding or "utf-8", errors="surrogateescape") as text:
            yield from read_rows(text, self._columns)

    def _record_or_fault(self, place: str, row: Row | ReadError) -> StoryRecord | BadLine:
        if isinstance(row, ReadError):
            return BadLine(self.path, place, str(row))
        try:
            return story_record(Cells(row, self._columns), self._published)
        except AmbiguousDateError as error:
            return BadLine(self.path, place, f"{error}; say which with --date-order dmy or --date-order mdy")
        except (ReadError, DateError) as error:
            return BadLine(self.path, place, str(error))

    def _published(self, text: str) -> datetime | None:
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
            orders = {evident_order(Cells(row, self._columns)["published"]) for row in rows} - {None}
        return orders.pop() if len(orders) == 1 else None
