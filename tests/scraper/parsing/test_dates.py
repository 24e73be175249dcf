import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from scraper.models import Story
from scraper.parsing.dates import AmbiguousDateError, parse_date, read_date

NINE = datetime(2025, 3, 4, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-04T09:00:00Z",
        "2025-03-04 10:00:00 +0100",
        "2025-03-04 10:00 Europe/Berlin",
        "2025/3/4 9:00 AM",
        "Tue, 04 Mar 2025 10:00:00 CET",
        "Tue, 04 Mar 2025 18:00:00 JST",
        "Tue, 04 Mar 2025 14:30:00 IST",
        "Tue, 4 Mar 25 4:00 -0500 (EST)",
        "Tue, 04 Mar 2025 11:00:00 GMT+2",
        "Tue Mar 04 2025 10:00:00 GMT+0100 (Central European Standard Time)",
        "Tue Mar 04 10:00:00 +0100 2025",
        "March 4th, 2025 at 4:00 a.m. ET",
        "March 4, 2025 8pm AEDT",
        "Published: March 4, 2025 4am Eastern Standard Time",
        "4 Mar 2025 12:00 Moscow Standard Time",
        "4 Mar 2025 17:00 China Standard Time",
        "4 Mar 2025 17:00 Singapore Time",
        "4 Mar 2025 09:00 Greenwich Mean Time",
        "4 Mar 2025 15:00 BDT",
        "4 Mar 2025 04:00 EST5EDT",
        "4 mars 2025 10:00 HNEC",
        "04.03.2025, 09:00 Uhr",
        "Di, 04 Mär 2025 10:00:00 MEZ",
        "mardi 4 mars 2025 à 09h00",
        "4 марта 2025 г., 12:00 МСК",
        "4 Maret 2025 16:00 WIB",
        "2025年3月4日 09:00",
        "2025. 3. 4. 09:00",
        "1741078800",
        "1741078800000",
        "20250304090000",
        "45720.375",
    ],
)
def test_common_spellings_give_the_same_moment(text):
    assert parse_date(text) == NINE


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "not yet set",
        "2025",
        "March 2025",
        "Mar 4 09:00",
        "31 Feb 2025",
        "0001-01-01",
        "1970-01-01",
        "9" * 999,
    ],
)
def test_what_is_not_a_whole_date_is_not_guessed(text):
    assert parse_date(text) is None


def test_a_spanish_tuesday_is_not_march():
    assert parse_date("mar, 04 dic 2025 09:00:00 +0000") == NINE.replace(month=12)


@pytest.mark.parametrize("language", ["no", "nb-NO", "nn"])
@pytest.mark.parametrize("weekday", ["tirsdag", "tysdag"])
def test_a_norwegian_date_is_read_in_either_written_form(language, weekday):
    assert parse_date(f"{weekday} 2. desember 2025 09:00", language=language) == NINE.replace(month=12, day=2)


def test_the_default_zone_applies_only_when_none_is_named():
    tokyo = ZoneInfo("Asia/Tokyo")
    assert parse_date("2025-03-04 18:00", tokyo) == parse_date("4 Mar 2025 09:00 GMT", tokyo) == NINE


def test_the_sources_zone_settles_a_shared_abbreviation():
    assert parse_date("4 Mar 2025 03:00 CST") == parse_date("4 Mar 2025 17:00 CST", ZoneInfo("Asia/Shanghai")) == NINE


def test_day_and_month_are_settled_by_an_order_or_a_language():
    with pytest.raises(AmbiguousDateError):
        read_date("04/03/2025 09:00")
    assert parse_date("04/03/2025 09:00", language="en") is None
    assert read_date("04/03/2025 09:00", order="dmy") == read_date("3/4/25 9:00", order="mdy") == NINE
    assert parse_date("03/04/2025 09:00", language="en-US") == NINE
    assert parse_date("Thứ ba, 4/3/2025, 16:00 (GMT+7)", language="vi") == NINE


@given(st.integers(10**8, 4 * 10**9), st.integers(-48, 56))
def test_standard_spellings_round_trip_in_any_zone(seconds, quarter_hours):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarter_hours)))
    assert parse_date(moment.isoformat()) == parse_date(format_datetime(moment)) == moment


def test_usual_dates_do_not_load_the_slow_library():
    code = (
        "import sys, scraper.parsing.dates as d; "
        "d.read_date('4 Mar 2025 9:00 CEST'); print('dateparser' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    "text",
    [
        "4 มีนาคม 2568 16:00 +0700",
        "วันอังคารที่ ๔ มีนาคม พ.ศ. ๒๕๖๘ เวลา ๐๙.๐๐ น.",
        "4 มี.ค. 68 09:00 น.",
        "Tue, 04 Mar 2568 16:00:00 +0700",
        "2568-03-04T16:00:00.2568+07:00",
        "04.03.2568 09:00",
        "25680304090000",
        "中華民國114年3月4日 09:00",
        "114年03月04日 09:00",
        "114/03/04 09:00",
        "令和7年3月4日 09:00",
        "令和７年３月４日 9時00分",
        "1403/12/14 09:00",
        "1403-12-14T12:30:00+03:30",
        "سه‌شنبه ۱۴ اسفند ۱۴۰۳ - ۰۹:۰۰",
        "2025-03-04T09:00:00.2568Z",
    ],
)
def test_a_year_of_another_calendar_gives_the_same_moment(text):
    assert parse_date(text).replace(microsecond=0) == NINE


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("29 กุมภาพันธ์ 2567", "2024-02-29"),
        ("22/12/69", "2026-12-22"),
        ("22/12/26", "2026-12-22"),
        ("令和元年5月1日", "2019-05-01"),
        ("1403/12/30", "2025-03-20"),
        ("1404/01/01", "2025-03-21"),
        ("1403/01/01", "2024-03-20"),
        ("1 دي 1405", "2026-12-22"),
    ],
)
def test_leap_days_and_first_years_of_other_calendars_are_right(text, day):
    assert parse_date(text, language="th").date().isoformat() == day


@pytest.mark.parametrize(
    "text",
    [
        "1601-01-01T00:00:00Z",
        "Mon, 01 Jan 1601 00:00:00 GMT",
        "Sun, 31 Dec 1600 19:00:00 -0500",
        "1753-01-01",
        "1899-12-30",
        "12/30/1899 12:00:00 AM",
        "1899-12-31",
        "1900-01-01 00:00:00",
        "1904-01-01",
        "Thu, 01 Jan 1970 01:00:00 +0100",
        "December 31, 1969",
        "0",
        "0000-00-00 00:00:00",
        "0001-01-01T00:00:00+01:00",
        "Mon, 01 Jan 0001 00:00:00 +0000",
        "1/1/0001 12:00:00 AM",
        "Wed, 30 Nov -0001 00:00:00 +0000",
        "9999-12-31T23:59:59Z",
    ],
)
def test_a_placeholder_is_a_missing_date_and_no_error(text):
    assert read_date(text) is None


@pytest.mark.parametrize("text", ["1865-04-15", "1969-07-21", "1970-01-03", "2025-03-04T09:00:00.9999"])
def test_an_old_date_is_no_placeholder(text):
    assert read_date(text) == datetime.fromisoformat(text).replace(tzinfo=UTC)


def test_an_imported_story_with_a_placeholder_is_kept_and_dated_when_it_is_stored(db, tmp_path):
    (file := tmp_path / "stories.csv").write_text("title,published\nFerry returns,1899-12-30\nChoir sings,0001-01-01\n")
    call_command("import_stories", str(file))

    assert [story.published > NINE for story in Story.objects.all()] == [True, True]
