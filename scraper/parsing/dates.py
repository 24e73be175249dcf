"""Read a date however it is spelled. Results are in UTC."""

# dateparser takes most of a second to load, and nearly all dates are read without it.
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Any, Literal

lazy import dateparser
lazy from dateparser.data.languages_info import language_order

from scraper.parsing.calendars import gregorian_spelling
from scraper.parsing.languages import language_code
from scraper.parsing.time_zones import split_zone

DateOrder = Literal["dmy", "mdy"]

MAX_LENGTH = 120
# dateparser lists some 200 languages, commonest first. Trying them all would cost a second for each unreadable date.
LANGUAGES_TRIED = 60
# Outside these years a date is a misreading.
YEARS = range(1600, 3000)
SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
# Software prints a missing date as the zero of its clock: that of Windows, SQL Server, spreadsheets or Unix.
ZERO_DATES = [
    datetime.fromisoformat(f"{day}T00:00Z")
    for day in ("1601-01-01", "1753-01-01", "1899-12-30", "1900-01-01", "1904-01-01", "1970-01-01")
]
# The first and last dates that can be written, and PHP's idea of a zero date.
EXTREME_DATE = re.compile(r"0$|0000-?00-?00|00[/.]00[/.]0000|(?:[^:]*[ /.])?(?:-?0001|9999)(?:[ T-]|$)")
MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, 4, 9)}

TIME = (
    r"(?:(?:T|[ ,:|·–-]+)(?:at )?(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d?)(?:[:.](?P<second>\d\d?)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?)?"
)
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
MONTH = r"(?P<month>[a-z]{3,9})\.?"
YEAR = r"(?P<year>\d{4}|\d\d(?![:.h]\d))"
COMMON_SPELLINGS = [
    re.compile(spelling + TIME, re.IGNORECASE)
    for spelling in (
        rf"{DAY}[ /-](?:of )?{MONTH},?[ /-]{YEAR}",
        rf"{MONTH} {DAY},? {YEAR}",
        r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
    )
]
# A weekday adds nothing, and Spanish "mar" for Tuesday reads as March.
WEEKDAY = re.compile(r"^(?:[^\W\d]+\.?, ?(?=\d\d?\W+[^\W\d])|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )", re.I)
LABEL = re.compile(r"^(?:(?:first |last )?(?:published|updated|posted)(?: on| at)?:? )", re.IGNORECASE)
YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])\.?")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


class DateError(ValueError):
    """The text is not a date."""


class AmbiguousDateError(DateError):
    """The text is one date with the day first, and another with the month first."""


def parse_date(
    text: str | None, zone: tzinfo = UTC, language: str = "", order: DateOrder | None = None
) -> datetime | None:
    """Reads a date from the web, or returns None.

    For a date such as 03/04/2025, `order` says which part is the day. Without it, a `language` such as `en-US` does.
    """
    try:
        return read_date(text or "", zone, order or _customary_order(language), language)
    except DateError:
        return None


def read_date(text: str, zone: tzinfo = UTC, order: DateOrder | None = None, language: str = "") -> datetime | None:
    """Read a date or raise DateError. A placeholder for a missing one gives None. `zone` is for a text with none."""
    if EXTREME_DATE.match(text[:MAX_LENGTH].strip()):
        return None
    try:
        moment = _read(text.strip(), zone, order, language)
        if moment is not None and moment.year in YEARS:
            moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
            return None if _is_zero(moment) else moment
    except AmbiguousDateError:
        raise
    except ValueError, OverflowError:
        pass
    raise DateError(f"{text[:MAX_LENGTH]!r} is not a date")


def evident_order(text: str) -> DateOrder | None:
    """The order of day and month, if only one is possible, as in 25/03/2025."""
    match = YEAR_LAST.search(text[:MAX_LENGTH])
    if match is None:
        return None
    first, second = int(match[1]), int(match[3])
    if first > 12 >= second:
        return "dmy"
    return "mdy" if second > 12 >= first else None


def is_ambiguous(text: str) -> bool:
    """Whether the day and the month could change places, as in 03/04/2025."""
    match = YEAR_LAST.search(text[:MAX_LENGTH])
    return match is not None and match[1] != match[3] and not evident_order(text)


def _is_zero(moment: datetime) -> bool:
    """A zero is printed in the site's own zone, so it may fall on the day before."""
    return moment.year <= 1970 and any(-timedelta(days=1) <= moment - zero < timedelta(days=1) for zero in ZERO_DATES)


def _read(text: str, zone: tzinfo, order: DateOrder | None, language: str) -> datetime | None:
    if len(text) > MAX_LENGTH:
        return None
    text = gregorian_spelling(text, language_code(language))
    if NUMBER.fullmatch(text):
        return _from_number(text)
    with suppress(ValueError):
        if text[10:11] not in ("+", "-"):  # Python would take the offset of 2025-03-04+01:00 for a time of day.
            return datetime.fromisoformat(text)
        return datetime.fromisoformat(f"{text[:10]}T00:00{text[10:]}")
    text, zone = split_zone(" ".join(text.replace("−", "-").split()), zone)
    text = _put_year_first(WEEKDAY.sub("", LABEL.sub("", text)), order)
    moment = _from_common_spelling(text) or _from_any_language(text, language_code(language))
    return moment.replace(tzinfo=zone) if moment and not moment.tzinfo else moment


def _from_number(text: str) -> datetime | None:
    match len(text.partition(".")[0]):
        case 5:
            return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
        case 8:
            return datetime.fromisoformat(text)
        case 9 | 10:
            return datetime.fromtimestamp(float(text), UTC)
        case 13:
            return datetime.fromtimestamp(float(text) / 1000, UTC)
        case 12 | 14:
            return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    return None


def _put_year_first(text: str, order: DateOrder | None) -> str:
    match = YEAR_LAST.search(text)
    if match is None:
        return text
    first, separator, second, year = match.groups()
    order = evident_order(text) or order
    # Dots are the custom of countries that put the day first.
    if order is None and separator != "." and int(first) != int(second) and int(first) <= 12:
        raise AmbiguousDateError(f"{text!r} could have the day or the month first")
    day, month = (second, first) if order == "mdy" else (first, second)
    before = text[: match.start()]
    before = before if re.search(r"\d", before) else ""  # Words alone are a weekday or a label.
    return f"{before}{_full_year(year)}-{month:0>2}-{day:0>2}{text[match.end() :]}"


def _from_common_spelling(text: str) -> datetime | None:
    match = next(filter(None, (spelling.fullmatch(text) for spelling in COMMON_SPELLINGS)), None)
    if match is None:
        return None
    month = int(match["month"]) if match["month"].isdigit() else MONTHS.get(match["month"].lower())
    if month is None:
        return None
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError("no such time of day")
    midnight = datetime(_full_year(match["year"]), month, int(match["day"]))  # noqa: DTZ001 (the caller has the zone)
    return midnight + timedelta(hours=hour, minutes=minute, seconds=second)


@lru_cache(maxsize=4096)
def _from_any_language(text: str, language: str) -> datetime | None:
    if not re.search(r"\d{4}", text) or len(re.findall(r"\d+", text)) < 2:
        return None
    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    if re.search(r"\d{4}\D{1,2}\d\d?\D{1,2}\d", text[:14]) and not re.search(r"\d{4}\D{1,2}\d\d?[:.h]\d\d", text[4:]):
        settings["DATE_ORDER"] = "YMD"
    # dateparser knows Norwegian only by its two written forms.
    stated = ["nb", "nn"] if language == "no" else [language]
    if stated[0] in language_order and (moment := dateparser.parse(text, languages=stated, settings=settings)):
        return moment
    return dateparser.parse(text, languages=language_order[:LANGUAGES_TRIED], settings=settings)


def _full_year(digits: str) -> int:
    year = int(digits)
    if len(digits) > 2:
        return year
    return year + (2000 if year < 69 else 1900)


def _customary_order(language: str) -> DateOrder | None:
    tag = language.strip().lower().replace("_", "-")
    if tag in ("en-us", "es-us", "en-ph"):
        return "mdy"
    return None if tag in ("", "en", "en-ca") else "dmy"
