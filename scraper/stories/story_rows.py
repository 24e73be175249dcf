"""Split the text of a JSON Lines or CSV file into numbered rows of named values."""

import csv
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from scraper.parsing.items import ReadError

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
    opening = list(itertools.islice(lines, 1))
    if opening and not opening[0].startswith("{"):
        opening += itertools.islice(lines, MAX_LINES_ABOVE_HEADER)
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
        if line and not line.isspace():
            yield number, _json_row(line)


def _json_row(line: str) -> Row | ReadError:
    try:
        return as_row(read_json(line))
    except ReadError as error:
        return error


def read_json(text: str) -> Any:
    """Raises ReadError."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if UNDECODED_BYTE.search(text):
            raise ReadError(NOT_UTF8) from error
        try:
            return _read_lenient_json(text)
        except ValueError, TypeError, RecursionError:
            line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
            raise ReadError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from error


def as_row(value: object) -> Row | ReadError:
    if not isinstance(value, dict):
        return ReadError("not a JSON object")
    return value if FIELDS.issuperset(value) else {_field_name(name): field for name, field in value.items()} | value


def _read_lenient_json(line: str) -> Any:
    """Accepts what Python's json module writes and orjson refuses: NaN, and half an emoji where a text was cut."""
    value = json.loads(line, parse_constant=lambda _: None, strict=False)
    return orjson.loads(json.dumps(value, ensure_ascii=False).encode(errors="ignore"))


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
    names: list[str] = []
    for number, cells in _csv_cells(lines, delimiter, header_line):
        if isinstance(cells, ReadError):
            if not names:
                raise cells
            yield number, cells
        elif not names:
            names = _checked_header(cells)
        elif any(cell.strip() for cell in cells) and not _repeats_header(cells, names):
            yield number, _csv_row(cells, names, delimiter)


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
            cells = ReadError(f"not valid CSV ({error}); check the quotation signature")
        row_lines = list(itertools.islice(replay, reader.line_num - lines_read))
        yield number, cells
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
