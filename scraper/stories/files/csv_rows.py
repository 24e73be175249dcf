"""Splits CSV into rows of named values, whatever its delimiter, and saves what it can of broken rows."""

import csv
import itertools
from collections import Counter
from collections.abc import Iterator

from scraper.parsing.items import ReadError
from scraper.stories.files.columns import Columns
from scraper.stories.files.lines import MAX_LINE_LENGTH, NOT_UTF8, TOO_LONG, LongLine, PlacedRow, Row

DELIMITERS = ",;\t|"
MAX_HEADER_LENGTH = 100_000

csv.field_size_limit(MAX_LINE_LENGTH)


def header_delimiter(line: str, following: list[str], columns: Columns) -> str | None:
    """The delimiter under which this line is a header, if there is one."""
    splits = {delimiter: _fields_named(line, delimiter, columns) for delimiter in DELIMITERS}
    delimiter = max(splits, key=lambda delimiter: len(splits[delimiter]))
    fields = splits[delimiter]
    if "title" not in fields and "text" not in fields:
        return None
    # A note above the table, such as "Title,March export", names one field where the real header names more.
    if len(fields) == 1 and any(len(_fields_named(later, each, columns)) > 1 for later in following for each in splits):
        return None
    return delimiter


def _fields_named(line: str, delimiter: str, columns: Columns) -> set[str]:
    names = line[:MAX_HEADER_LENGTH].split(delimiter)
    # Names are compared without punctuation, so "publish;date" would pass for one under the wrong delimiter.
    return set(columns.layout(name for name in names if set(name).isdisjoint(DELIMITERS)))


def csv_rows(lines: Iterator[str], delimiter: str, header_line: int, columns: Columns) -> Iterator[PlacedRow]:
    """Raises ReadError if the header cannot be used."""
    names: list[str] = []
    for number, cells in _csv_cells(lines, delimiter, header_line):
        if isinstance(cells, ReadError):
            if not names:
                raise cells
            yield f"line {number}", cells
        elif not names:
            names = _checked_header(cells, columns)
        elif not _is_blank(cells) and not _repeats_header(cells, names):
            yield f"line {number}", _csv_row(cells, names, delimiter)


def _csv_cells(lines: Iterator[str], delimiter: str, number: int) -> Iterator[tuple[int, list[str] | ReadError]]:
    lines, replay = itertools.tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines_read = width = 0
    while True:
        cells: list[str] | ReadError
        try:
            cells = next(reader)
            width = width or len(cells)
        except StopIteration:
            return
        except csv.Error as error:
            cells = ReadError(f"not valid CSV ({error}); check the quotation marks")
        row_lines = list(itertools.islice(replay, reader.line_num - lines_read))
        yield number, ReadError(TOO_LONG) if LongLine in map(type, row_lines) else cells
        if isinstance(cells, ReadError):
            # A quotation mark left open swallows the lines after it. Those that are whole rows can be saved.
            for later, line in enumerate(row_lines[1:], number + 1):
                if line.strip():
                    yield (
                        later,
                        _whole_row(line, delimiter, width) or ReadError(f"part of the broken row on line {number}"),
                    )
        number, lines_read = number + len(row_lines), reader.line_num


def _whole_row(line: str, delimiter: str, width: int) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return []
    return cells if len(cells) == width else []


def _checked_header(cells: list[str], columns: Columns) -> list[str]:
    if sum(map(len, cells)) + len(cells) > MAX_HEADER_LENGTH:
        raise ReadError(f"the header is longer than {MAX_HEADER_LENGTH:,} characters")
    names = [cell.strip() for cell in cells]
    read = Counter(name.lower() for name in names if columns.layout([name]))
    if repeated := sorted(name for name, count in read.items() if count > 1):
        raise ReadError(f"the header has more than one {repeated[0]!r} column")
    return names


def _is_blank(cells: list[str]) -> bool:
    """A table that was copied from a chat or a document may keep its closing fence."""
    return cells == ["```"] or not any(cell.strip() for cell in cells)


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    pairs = zip(cells, names, strict=True)
    return len(cells) == len(names) and all(cell.strip().lower() == name.lower() for cell, name in pairs)


def _csv_row(cells: list[str], names: list[str], delimiter: str) -> Row | ReadError:
    if any(cell.strip() for cell in cells[len(names) :]):
        return ReadError(f"{len(cells)} values for {len(names)} columns; put quotes round text that has {delimiter!r}")
    try:
        "".join(cells).encode()
    except UnicodeEncodeError:
        return ReadError(NOT_UTF8)
    return dict(zip(names, cells, strict=False))
