"""The options of every command that reads story files."""

from argparse import ArgumentParser, ArgumentTypeError
from datetime import UTC
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from scraper.parsing.items import ReadError
from scraper.stories.files.columns import read_choice
from scraper.stories.files.reader import StoryFile


def add_story_options(parser: ArgumentParser) -> None:
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read a date such as 03/04/2025")
    parser.add_argument(
        "--timezone", type=_zone, default=UTC, metavar="NAME", help="for dates that name none; UTC by default"
    )
    parser.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column that holds a field, as in published=when; with no NAME, the field is not read",
    )


def open_story_file(path: Path, options: dict[str, Any]) -> StoryFile:
    return StoryFile(path, zone=options["timezone"], date_order=options["date_order"], columns=dict(options["column"]))


def _column(text: str) -> tuple[str, str]:
    try:
        return read_choice(text)
    except ReadError as error:
        raise ArgumentTypeError(str(error)) from None


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ArgumentTypeError(f"{name!r} is not a time zone such as Europe/Paris") from None
