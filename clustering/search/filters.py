"""Reads the values of source:, lang:, before: and after:."""

import re
from datetime import datetime, tzinfo

from django.conf.locale import LANG_INFO

from clustering.search.query import Before, Language, Node, Not, Outlet, QueryError
from clustering.search.terms import outlet_terms
from scraper.parsing.languages import language_code

EXAMPLES = {
    "source": 'source:reuters or source:"New York Times"',
    "lang": "lang:en",
    "before": "before:2025-03-04",
    "after": "after:2025-03-04",
}
LANGUAGE_CODES = {
    str(info[key]).casefold(): language_code(code)
    for code, info in LANG_INFO.items()
    for key in ("name", "name_local")
    if key in info
} | {"chinese": "zh"}
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_].*)?")
YEAR_FIRST_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


def read_filter(name: str, value: str, zone: tzinfo) -> Node:
    if not outlet_terms(value):
        raise QueryError(
            f"{name}: needs a value straight after the colon, as in {EXAMPLES[name]}. "
            f"To search for the word “{name}”, leave out the colon."
        )
    if name == "source":
        return Outlet(outlet_terms(value))
    if name == "lang":
        return Language(_read_language(value))
    before = Before(_read_moment(name, value, zone))
    return before if name == "before" else Not(before)


def _read_language(value: str) -> str:
    code = LANGUAGE_CODES.get(value.casefold(), language_code(value) if LANGUAGE_TAG.fullmatch(value) else "")
    if not code:
        raise QueryError(f"“{value}” is not a language that search knows. Use its code, as in lang:en or lang:ja.")
    return code


def _read_moment(name: str, value: str, zone: tzinfo) -> datetime:
    try:
        if date := YEAR_FIRST_DATE.fullmatch(value):
            year, month, day = (int(part) for part in date.groups(default="1"))
            return datetime(year, month, day, tzinfo=zone)
        moment = datetime.fromisoformat(value.upper())
    except ValueError:
        raise QueryError(f"“{value}” is not a date. Write year, month and day, as in {EXAMPLES[name]}.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
