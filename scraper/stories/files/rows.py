"""Tells from its first lines whether a text is CSV, JSON Lines or a JSON document, and splits it into rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from scraper.parsing.items import ReadError
from scraper.stories.files.columns import Columns
from scraper.stories.files.csv_rows import csv_rows, header_delimiter
from scraper.stories.files.json_rows import document_rows, is_json_lines, line_rows
from scraper.stories.files.lines import MAX_LINE_LENGTH, Pieces, PlacedRow, whole_lines

MAX_LINES_ABOVE_HEADER = 20
JSON_OPENING = re.compile(r"\s*(\{|\[\s*(\{|\]|$))")
NO_FORMAT = (
    "found neither JSON nor a CSV header with a 'title' or 'text' column;"
    " name the columns with --column title=NAME and --column text=NAME"
)


def read_rows(stream: TextIO, columns: Columns) -> Iterator[PlacedRow]:
    pieces = Pieces(stream)
    fault = None
    try:
        yield from _split(iter(pieces), columns)
    except ReadError as error:
        fault = error
    if fault := pieces.damage or fault:
        yield "", fault


def _split(pieces: Iterator[str], columns: Columns) -> Iterator[PlacedRow]:
    opening = _opening(pieces)
    everything = chain(opening, pieces)
    for number, line in enumerate(opening):
        following = opening[number + 1 :]
        if JSON_OPENING.match(line):
            if is_json_lines(line, following, columns):
                return line_rows(whole_lines(everything), columns)
            return document_rows(everything, columns)
        if delimiter := header_delimiter(line, following, columns):
            return csv_rows(whole_lines(islice(everything, number, None)), delimiter, number + 1, columns)
    if any(line.strip() for line in opening):
        raise ReadError(NO_FORMAT)
    return line_rows(whole_lines(everything), columns)


def _opening(pieces: Iterator[str]) -> list[str]:
    opening: list[str] = []
    for piece in pieces:
        opening.append(piece)
        if len(opening) > MAX_LINES_ABOVE_HEADER or sum(map(len, opening)) > MAX_LINE_LENGTH:
            break
    return opening
