"""Reads text a line at a time in bounded memory, for the CSV and JSON readers."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from typing import Any, TextIO

from scraper.parsing.items import ReadError

Row = dict[str, Any]
# A row or its fault, after its place, such as "line 12". A fault with no place has ended the reading.
PlacedRow = tuple[str, Row | ReadError]

MAX_LINE_LENGTH = 10_000_000
TOO_LONG = f"longer than {MAX_LINE_LENGTH:,} characters"
NOT_UTF8 = "the text is not UTF-8; save the file as UTF-8"
DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, UnicodeError)


def explain_damage(error: Exception) -> str:
    return f"the file is damaged or cut short: {error}"


class Pieces:
    """A stream's lines, with a long one in several pieces. Damage ends them quietly, so that no earlier one is lost."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.damage: ReadError | None = None

    def __iter__(self) -> Iterator[str]:
        try:
            while piece := self._stream.readline(MAX_LINE_LENGTH + 1):
                # Files joined end to end have a byte-order mark at each seam.
                yield piece if len(piece) > MAX_LINE_LENGTH else piece.removeprefix("\ufeff")
        except DAMAGE as error:
            self.damage = ReadError(explain_damage(error))


class LongLine(str):
    """Stands in for a line that was too long to keep."""


def whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    for piece in pieces:
        if len(piece) <= MAX_LINE_LENGTH or piece.endswith("\n"):
            yield piece
            continue
        quotes = piece.count('"')
        for rest in pieces:
            quotes += rest.count('"')
            if rest.endswith("\n"):
                break
        # The stand-in opens or closes a quoted CSV cell if the line did, so that the next row is found.
        yield LongLine(',",\n' if quotes % 2 else ",\n")
