"""Split the text of a JSON Lines or CSV file into numbered rows of named values."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from scraper.items import ReadError

Row = dict[str, Any]
NumberedRows = Iterator[tuple[int, Row | ReadError]]

MAX_LINE_LENGTH = 10_000_000
MAX_LINES_ABOVE_HEADER = 20
DELIMITERS = ",;\t|"
FIELDS = frozenset({"id", "url", "title", "text", "published", "source", "language", "event"})
NOT_UTF8 = "the text is not UTF-8; save the file as UTF-8"
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")

csv.field_size_limit(MAX_LINE_LENGTH)


def read_rows(stream: TextIO) -> NumberedRows:
    """Yield (line number, row or its fault). Raises ReadError when the rest of the file cannot be read."""
    lines = _bounded_lines(stream)
    opening = list(itertools.islice(lines, MAX_LINES_ABOVE_HEADER + 1))
    all_lines = itertools.chain(opening, lines)
    for number, line in enumerate(opening, 1):
        if line.lstrip().startswith("{"):
            return _json_rows(all_lines)
        if delimiter := _header_delimiter(line, following=opening[number:]):
            return _csv_rows(itertools.islice(all_lines, number - 1, None), delimiter, header_line=number)
        if re.match(r"\s*\[\s*(\{|$)", line):
            raise ReadError("this is one JSON array; JSON Lines has one object on each line (try: jq -c '.[]')")
    if any(line.strip() for line in opening):
        raise ReadError("found neither JSON Lines nor a CSV header with a 'title' or 'text' column")
    return _json_rows(all_lines)


def _bounded_lines(stream: TextIO) -> Iterator[str]:
    for number in itertools.count(1):
        line = stream.readline(MAX_LINE_LENGTH + 1)
        if not line:
            return
        if len(line) > MAX_LINE_LENGTH:
            raise ReadError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters; reading stopped there")
        yield line.removeprefix("\ufeff")  # Files that were joined end to end have a byte-order mark at each seam.


def _json_rows(lines: Iterator[str]) -> NumberedRows:
    for number, line in enumerate(lines, 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if UNDECODED_BYTE.search(line):
                yield number, ReadError(NOT_UTF8)
            elif line.strip():
                yield number, ReadError(f"not valid JSON at column {error.colno}: {error.msg}")
            continue
        if not isinstance(value, dict):
            yield number, ReadError("not a JSON object")
        elif FIELDS.issuperset(value):
            yield number, value
        else:
            yield number, {_field_name(name): field for name, field in value.items()} | value


def _header_delimiter(line: str, following: list[str]) -> str | None:
    """The delimiter under which this line is a header, if there is one."""
    splits = {delimiter: _header_names(line, delimiter) for delimiter in DELIMITERS}
    delimiter = max(splits, key=lambda delimiter: len(FIELDS.intersection(splits[delimiter])))
    names = splits[delimiter]
    if "title" not in names and "text" not in names:
        return None
    # A note above the table, such as "Title,March export", names one field where the real header names more.
    if len(FIELDS.intersection(names)) == 1 and any(
        len(FIELDS.intersection(_header_names(later, delimiter))) > 1 for later in following
    ):
        return None
    return delimiter


def _header_names(line: str, delimiter: str) -> list[str]:
    return [_field_name(cell) for cell in line.split(delimiter)]


def _field_name(name: str) -> str:
    return name.strip().strip('"').strip().lower()


def _csv_rows(lines: Iterator[str], delimiter: str, header_line: int) -> NumberedRows:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    names: list[str] = []
    while True:
        number = header_line + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            where = f"lines {number} to {header_line + reader.line_num - 1}"
            fault = ReadError(f"not valid CSV ({error}); check the quotation marks in {where}")
            if not names:
                raise fault from error
            yield number, fault
            continue
        if not names:
            names = _checked_header(cells)
        elif any(cell.strip() for cell in cells) and not _repeats_header(cells, names):
            yield number, _csv_row(cells, names, delimiter)


def _checked_header(cells: list[str]) -> list[str]:
    names = [_field_name(cell) for cell in cells]
    if repeated := sorted(field for field in FIELDS if names.count(field) > 1):
        raise ReadError(f"the header has more than one {repeated[0]!r} column")
    return names


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return len(cells) == len(names) and all(_field_name(cell) == name for cell, name in zip(cells, names, strict=True))


def _csv_row(cells: list[str], names: list[str], delimiter: str) -> Row | ReadError:
    if any(cell.strip() for cell in cells[len(names) :]):
        return ReadError(f"{len(cells)} values for {len(names)} columns; put quotes round text that has {delimiter!r}")
    try:
        "".join(cells).encode()
    except UnicodeEncodeError:
        return ReadError(NOT_UTF8)
    return dict(zip(names, cells, strict=False))
