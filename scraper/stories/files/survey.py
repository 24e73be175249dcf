"""Looks at a sample of a file's rows for columns that would be lost, before any story is stored without them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from scraper.parsing.dates import NUMBER, DateError, read_date
from scraper.parsing.items import ReadError
from scraper.stories.files.columns import Columns, flatten, simple_name
from scraper.stories.files.lines import Row
from scraper.stories.files.records import NO_VALUE, Cells, cell_text

ROWS_SURVEYED = 200
DATES_TRIED = 5
# Many numbers can be read as dates. Only those since this year are likely to be meant so.
FIRST_YEAR_OF_COUNTS = 1995
NAME_OF_NUMBERS = re.compile(r"(id|count|zip|code|length|size|views|words)$")
NAME_OF_REMARKS = re.compile(r"note|comment|remark|author|byline|keyword|tags|caption|copyright|licen[sc]e|title")
SENTENCE = re.compile(r"(\S+\s+){4}.*[.!?…]\W?$|(\S+\s+){15}|.{8}.*[。！？]", re.DOTALL)


def sample_rows(rows: Iterable[Row | ReadError]) -> Iterator[Row]:
    """The first rows, and then those that give a column its first values, up to as many again."""
    filled, taken = Counter[str](), 0
    for row in rows:
        if isinstance(row, ReadError):
            continue
        cells = flatten(row).items()
        rare = [name for name, cell in cells if filled[name] < DATES_TRIED and cell_text(cell).lower() not in NO_VALUE]
        if rare or taken < ROWS_SURVEYED:
            filled.update(rare)
            yield row
            if (taken := taken + 1) == 2 * ROWS_SURVEYED:
                return


class Survey:
    """`option` is how the user names a column: `--column ` for a command."""

    def __init__(self, rows: Sequence[Row], columns: Columns, option: str) -> None:
        self._columns, self._option = columns, option
        self._rows = [Cells(row, columns) for row in rows]
        self._read: dict[str, dict[str, None]] = defaultdict(dict)
        self._unread: dict[str, list[str]] = defaultdict(list)
        for cells in self._rows:
            for field in cells.layout:
                if name := cells.find(field)[0]:
                    self._read[field][name] = None
            known = {name for names in cells.layout.values() for name in names}
            for name, value in cells.row.items():
                if name not in known and (text := cell_text(value)).lower() not in NO_VALUE:
                    self._unread[name].append(text)

    def is_complete(self) -> bool:
        """Whether the dates, the text and every chosen column were found, so that later rows can change nothing."""
        wanted = {"published", "text", *self._columns.chosen} - {
            field for field, name in self._columns.chosen.items() if not name
        }
        return wanted <= self._read.keys() and ("text" in self._columns.chosen or self._has_full_text())

    def describe(self) -> str:
        """Names the columns that are read as a field of another name, if there are any."""
        renamed = {field: names for field, names in self._read.items() if set(map(simple_name, names)) != {field}}
        return ", ".join(f"{field} from {' or '.join(map(repr, names))}" for field, names in renamed.items())

    def check(self) -> None:
        """Raises ReadError, which says how to name the column or to leave it out."""
        for field, name in self._columns.chosen.items():
            if name and self._rows and not any(field in cells.layout for cells in self._rows):
                present = ", ".join(map(repr, list(self._rows[0].row)[:30]))
                raise ReadError(f"there is no column {name!r} for {field}; the columns are {present}")
        lost = {"published": ("dates", self._date_column()), "text": ("text", self._text_column())}
        faults = [
            f"the column {name!r} seems to hold {what}; read it with {self._option}{field}={_quoted(name)},"
            f" or do without it with {self._option}{field}={_quoted(next(iter(self._read.get(field, ())), ''))}"
            for field, (what, name) in lost.items()
            if name and field not in self._columns.chosen
        ]
        if faults:
            raise ReadError("; and ".join(faults))

    def _date_column(self) -> str:
        if 2 * sum(bool(cells["published"]) for cells in self._rows) >= len(self._rows):
            return ""
        for name, values in list(self._unread.items())[:100]:
            tried = values[:DATES_TRIED]
            if 2 * sum(_is_date(text, name) for text in tried) > len(tried):
                return name
        return ""

    def _has_full_text(self) -> bool:
        return any(self._columns.has_full_text(cells.row) for cells in self._rows)

    def _text_column(self) -> str:
        """The column with most prose, if the stories get no text or only much shorter summaries."""
        if self._has_full_text():
            return ""
        lengths = {
            name: sum(map(len, values)) / len(values)
            for name, values in self._unread.items()
            if not NAME_OF_REMARKS.search(simple_name(name))
            and 2 * sum(bool(SENTENCE.match(text[:300])) for text in values) > len(values)
        }
        name = max(lengths, key=lengths.__getitem__, default="")
        summaries = [len(text) for cells in self._rows if (text := cells["text"])]
        return name if lengths.get(name, 0) > 2 * sum(summaries) / max(len(summaries), 1) else ""


def _is_date(text: str, column: str) -> bool:
    if "://" in text:
        return False
    try:
        moment = read_date(text, order="dmy")
    except DateError:
        return False
    if moment is None:
        return False
    if not NUMBER.fullmatch(text):
        return True
    is_recent = FIRST_YEAR_OF_COUNTS <= moment.year <= datetime.now(UTC).year
    return is_recent and not NAME_OF_NUMBERS.search(simple_name(column))


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[\w.-]*", name) else f'"{name}"'
