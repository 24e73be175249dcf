"""Find the time zone that a written date names."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# Where an abbreviation has several meanings, this holds the commonest in news. The source's own zone overrides it.
NAMES_BY_HOURS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET",
    -4: "EDT AST CLT VET BOT", -3.5: "NST", -3: "ADT BRT ART CLST UYT", -2.5: "NDT", -2: "BRST",
    0: "Z UT UTC GMT WET", 1: "CET MET MEZ HNEC SEČ BST WEST WAT", 2: "CEST MEST MESZ HAEC SELČ EET SAST CAT",
    3: "EEST MSK МСК EAT TRT IDT", 3.5: "IRST", 4: "GST MSD", 4.5: "AFT", 5: "PKT UZT", 5.5: "IST", 5.75: "NPT",
    6: "BDT", 6.5: "MMT", 7: "ICT WIB", 8: "HKT SGT MYT PHT AWST WITA", 9: "JST KST WIT", 9.5: "ACST",
    10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST FJT", 13: "NZDT",
}  # fmt: skip
FIXED_ZONES = {
    name: timezone(timedelta(hours=hours)) for hours, names in NAMES_BY_HOURS.items() for name in names.split()
}
SEASONAL_ZONES = {
    "ET": "America/New_York", "EASTERN": "America/New_York", "CT": "America/Chicago", "CENTRAL": "America/Chicago",
    "MT": "America/Denver", "MOUNTAIN": "America/Denver", "PT": "America/Los_Angeles", "PACIFIC": "America/Los_Angeles",
}  # fmt: skip

# Other spelled-out zones are looked up by their initials, but "China Standard Time" would then mean US Central.
ZONES_BY_PLACE = {
    "Alaska": "America/Anchorage", "Arabia": "Asia/Riyadh", "Argentina": "America/Buenos_Aires",
    "Bangladesh": "Asia/Dhaka", "Brasilia": "America/Sao_Paulo", "Chile": "America/Santiago", "China": "Asia/Shanghai",
    "Colombia": "America/Bogota", "Cuba": "America/Havana", "Greenwich": "Etc/UTC", "Iran": "Asia/Tehran",
    "Irish": "Europe/Dublin", "Israel": "Asia/Jerusalem", "Malaysia": "Asia/Kuala_Lumpur", "Moscow": "Europe/Moscow",
    "Pakistan": "Asia/Karachi", "Philippine": "Asia/Manila", "Singapore": "Asia/Singapore", "Taipei": "Asia/Taipei",
}  # fmt: skip

CLOCK = re.compile(r"\d[:h.]\d\d(?::\d\d(?:[.,]\d+)?)?(?![.\d])|\d ?[ap]\.?m\b", re.IGNORECASE)
OFFSET = re.compile(
    r"(?:\(?(?:GMT|UTC?) ?|(?<=\s)|(?<=:\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))"
    r"([+-])([01]?\d)(?::?([0-5]\d))?(?: ?\([^()]*\)| [A-Z]{2,5}|\))?(?=$| \d{4}$)"
)
NAME = re.compile(r"\(?(?<![^\W\d])([^\W\d]+(?:/[\w/-]+|\d[A-Z]DT)?)(?: Time)?\)?")
SPELLED_OUT = re.compile(rf"(?:[A-Z][a-z]+ ){{2,3}}Time\b|(?:{'|'.join(ZONES_BY_PLACE)}) Time\b")


def split_zone(text: str, default: tzinfo) -> tuple[str, tzinfo]:
    """Return the date without its zone, and that zone, or `default` if it names none."""
    clock = CLOCK.search(text)
    if clock is None:
        return text, default
    if offset := OFFSET.search(text, clock.end()):
        distance = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return _without(text, offset), timezone(-distance if offset[1] == "-" else distance)
    text = SPELLED_OUT.sub(_short_name, text)
    for name in NAME.finditer(text, clock.end()):
        if zone := _named_zone(name[1], default):
            return _without(text, name), zone
    return text, default


def _named_zone(name: str, default: tzinfo) -> tzinfo | None:
    if not name.isalpha():
        return ZoneInfo(name) if name in _region_names() else None
    name = name.upper()
    if own_zone := _abbreviations(default).get(name):
        return own_zone
    if name in SEASONAL_ZONES:
        return ZoneInfo(SEASONAL_ZONES[name])
    return FIXED_ZONES.get(name)


@cache
def _abbreviations(zone: tzinfo) -> dict[str | None, tzinfo]:
    """What a zone calls its winter and summer time: CST is China's for a source in Shanghai."""
    seasons = (datetime(2025, month, 15, tzinfo=zone) for month in (1, 7))
    return {moment.tzname(): timezone(moment.utcoffset() or timedelta()) for moment in seasons}


@cache
def _region_names() -> set[str]:
    return available_timezones()


def _short_name(name: re.Match[str]) -> str:
    if zone := ZONES_BY_PLACE.get(name[0].split()[0]):
        return zone
    initials = "".join(word[0] for word in name[0].split())
    return {"CUT": "UTC", "CEST": "CET" if "Standard" in name[0] else "CEST"}.get(initials, initials)


def _without(text: str, match: re.Match[str]) -> str:
    return f"{text[: match.start()].rstrip()}{text[match.end() :]}".strip(" ,")
