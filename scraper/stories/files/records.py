"""Turns a row into a story record, with its values checked and tidied."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

from django.conf.locale import LANG_INFO

from scraper.parsing.dates import read_date
from scraper.parsing.items import ReadError, StoryRecord
from scraper.parsing.languages import language_code
from scraper.stories.files.columns import Columns, flatten
from scraper.stories.files.lines import Row

# What spreadsheets, databases and data frames write for "no value".
NO_VALUE = frozenset({"", "-", "null", "none", "nan", "nat", "n/a", "na", "#n/a", "\\n"})
CHECKED_FIELDS = ("title", "text", "published")
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
DATE_PARTS = ("year", "month", "day", "time")
TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
# NewsAPI ends a shortened text with the number of characters left out.
CHARACTERS_LEFT_OUT = re.compile(r" ?\[\+?\d+ chars\]$")
# A data frame writes NewsAPI's source object into one cell.
NAME_IN_OBJECT = re.compile(r"""\{.*['"]name['"]: ?(['"])(.*?)\1[,}].*""")
# GDELT names languages in English.
LANGUAGES_BY_NAME = {str(info.get("name")).lower(): code for code, info in LANG_INFO.items()} | {"chinese": "zh"}


class Cells:
    """One row's values, by field."""

    def __init__(self, row: Row, columns: Columns) -> None:
        self.row = flatten(row)
        self.layout = columns.layout(self.row)

    def __getitem__(self, field: str) -> str:
        return self.find(field)[1]

    def find(self, field: str) -> tuple[str, str]:
        """The first of the field's columns that has a value, and that value."""
        names = self.layout.get(field, ())
        for name in names:
            text = cell_text(self.row[name])
            if text and (len(text) > 4 or text.lower() not in NO_VALUE or _may_be_word(field, names)):
                return name, text
        return "", ""

    def date_text(self) -> str:
        """Joins the parts of a date that have a column each."""
        date = self["published"]
        if ":" in date:
            return date
        parts = {name.lower(): cell_text(value) for name, value in self.row.items() if name.lower() in DATE_PARTS}
        year, month, day, time = (parts.get(part, "").removesuffix(".0") for part in DATE_PARTS)
        if not date and year.isdecimal() and day.isdecimal() and month:
            date = f"{year}-{month:0>2}-{day:0>2}" if month.isdecimal() else f"{day} {month} {year}"
        if not date or not TIME_OF_DAY.match(time):
            return date
        if date.isdecimal():
            whole_day = read_date(date) if len(date) in (5, 8) else None
            return f"{whole_day:%Y-%m-%d} {time}" if whole_day else date
        return f"{date} {time}"

    def check_types(self) -> None:
        for field, (name, *_) in self.layout.items():
            value = self.row[name]
            if isinstance(value, dict | list) and value and field in CHECKED_FIELDS and not self[field]:
                raise ReadError(f"{name!r} must be text, not a list or an object")


def _may_be_word(field: str, names: Sequence[str]) -> bool:
    """An outlet or a label can be called NA, and a story None, unless another column may have the real value."""
    return field != "published" and len(names) == 1


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\x00", "").strip()  # PostgreSQL cannot store NUL.
    if not isinstance(value, int | float):
        return ""
    return str(int(value)) if value == int(value) else str(value)


def story_record(cells: Cells, date_of: Callable[[str], datetime | None]) -> StoryRecord:
    """Raises ReadError or DateError."""
    cells.check_types()
    title, text, date, language = cells["title"], cells["text"], cells.date_text(), cells["language"]
    if not title and not text:
        raise ReadError("the story has neither a title nor a text")
    if text.endswith("chars]"):
        text = CHARACTERS_LEFT_OUT.sub("", text)
    return StoryRecord(
        id=_identifier(cells),
        url=cells["url"],
        title=" ".join(title.split()),
        text=text.replace("\r\n", "\n") if "\r" in text else text,
        published=date_of(date) if date else None,
        source=_outlet(cells["source"]),
        # Evaluation reads these records without storing them, and needs the same codes.
        language=language_code(LANGUAGES_BY_NAME.get(language.lower(), language)),
        event=cells["event"] or None,
    )


def _identifier(cells: Cells) -> str:
    name, text = cells.find("id")
    # Different stories would share a rounded id, and all but one would be taken for repeats.
    if ROUNDED_NUMBER.fullmatch(text) or (isinstance(cells.row.get(name), float) and abs(cells.row[name]) > 2**53):
        raise ReadError(f"the id {text} is a rounded number; save ids as text")
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _outlet(text: str) -> str:
    named = NAME_IN_OBJECT.fullmatch(text[:1000])
    return " ".join((named[2] if named else text).split())
