"""Rewrite a date of the Buddhist, Minguo, Japanese or Persian calendar with its Gregorian year."""

import re
import unicodedata
from datetime import date, timedelta

BUDDHIST_OFFSET = 543
# The Gregorian year before each era's first.
ERA_OFFSETS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
# dateparser takes the short form of March for January.
THAI_MONTHS = {
    "ม.ค": "Jan", "ก.พ": "Feb", "มี.ค": "Mar", "เม.ย": "Apr", "พ.ค": "May", "มิ.ย": "Jun",
    "ก.ค": "Jul", "ส.ค": "Aug", "ก.ย": "Sep", "ต.ค": "Oct", "พ.ย": "Nov", "ธ.ค": "Dec",
}  # fmt: skip
PERSIAN_MONTHS = ("فروردین", "اردیبهشت", "خرداد", "تیر", "مرداد", "شهریور", "مهر", "آبان", "آذر", "دی", "بهمن", "اسفند")
# The last day of the Persian year 1399.
PERSIAN_EVE = date(2021, 3, 20)

OTHER_DIGIT = re.compile(r"[^\D0-9]")
THAI_MONTH = re.compile(rf" ?({'|'.join(map(re.escape, THAI_MONTHS))})\.? ?")
THAI_FILLER = re.compile(r"วัน[ก-๙]*ที่|พ\. ?ศ\.|ค\. ?ศ\.|เวลา|(?<=[\d ])น\.")
# No news is dated so far ahead, and Thai servers write such years in any language and format.
BUDDHIST_YEAR = re.compile(r"(?<!\d)(?<!:\d\d[.,])25[3-9]\d(?=\D|$|(?:[01]\d[0-3]\d)(?:\d{4}|\d{6})?$)")
SHORT_BUDDHIST_YEAR = re.compile(r"(\d ?[ก-๙][ก-๙. ]+|^\d\d?/\d\d?/)([4-9]\d)(?![\d:.])")
ERA_YEAR = re.compile(rf"(?:中[華华])?({'|'.join(ERA_OFFSETS)}) ?(\d{{1,3}}|元)(?!\d)")
BARE_MINGUO_YEAR = re.compile(r"(?<![\d:.])1[0-4]\d(?= ?年|([/.-])\d\d?\1\d)")
# These years are 1991 to 2040. The lunar Islamic calendar, whose dates look the same, is past them.
PERSIAN_YEAR = r"(?P<year>13[7-9]\d|14[01]\d)(?!\d)"
PERSIAN_SPELLINGS = [
    re.compile(rf"^\D*{spelling}")
    for spelling in (
        rf"{PERSIAN_YEAR}[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
        rf"(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-]{PERSIAN_YEAR}",
        rf"(?P<day>\d\d?) (?P<month>{'|'.join(PERSIAN_MONTHS)})(?:\W?ماه)?\W+{PERSIAN_YEAR}",
    )
]


def gregorian_spelling(text: str, language: str) -> str:
    """Any other date comes back as it is. Raises ValueError for a Persian date that does not exist."""
    if not text.isascii():
        text = OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
        text = THAI_FILLER.sub(" ", text)
        text = ERA_YEAR.sub(lambda era: str(ERA_OFFSETS[era[1]] + int(era[2].replace("元", "1"))), text).strip()
    if language == "th" or re.search("[ก-๙]", text):
        text = SHORT_BUDDHIST_YEAR.sub(r"\g<1>25\2", text)
        text = THAI_MONTH.sub(lambda month: f" {THAI_MONTHS[month[1]]} ", text)
    text = BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - BUDDHIST_OFFSET), text, count=1)
    text = BARE_MINGUO_YEAR.sub(lambda year: str(int(year[0]) + ERA_OFFSETS["民國"]), text, count=1)
    for spelling in PERSIAN_SPELLINGS:
        # Many Persian sites type the Arabic form of this letter.
        if match := spelling.match(text.replace("ي", "ی")):
            month = int(match["month"]) if match["month"].isdigit() else PERSIAN_MONTHS.index(match["month"]) + 1
            rest = re.sub(r"^\D+", " ", text[match.end() :])
            return f"{_from_persian(int(match['year']), month, int(match['day']))}{rest}".strip()
    return text


def _from_persian(year: int, month: int, day: int) -> date:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        raise ValueError("no such Persian date")
    # The first six months have 31 days, and the next five 30.
    in_year = 30 * (month - 1) + min(month - 1, 6) + day
    return PERSIAN_EVE + timedelta(days=_days_before(year) - _days_before(1400) + in_year)


def _days_before(year: int) -> int:
    """Eight years in every 33 are leap years, which matches the official calendar for centuries either way."""
    return 365 * year + (8 * year + 21) // 33
