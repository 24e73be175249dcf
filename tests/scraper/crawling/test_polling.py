from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from scraper.crawling import schedule
from scraper.crawling.health import LOG_ENTRIES_PER_SOURCE, log_fetch
from scraper.models import FetchLog, Source, Story
from scraper.sources.editing import add_source
from tests.loopback import item, rss

FEED = rss(item("Ferry returns", "/ferry"))
LONGER_FEED = rss(item("Choir seeks tenors", "/choir"), item("Ferry returns", "/ferry"))
VALIDATORS = {"ETag": 'W/"7"', "Last-Modified": "Tue, 04 Mar 2025 09:00:00 GMT"}


@pytest.fixture
def source(site, db):
    return add_source(site.serve("/feed", FEED, headers=VALIDATORS), full_text=False)


def test_both_validators_are_sent_back_until_an_unconditional_request_is_due(source, site, scrape):
    scrape()
    site.serve("/feed", status=304)
    scrape()
    sent = site.requests[-1].headers
    assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(VALIDATORS.values())
    assert FetchLog.objects.last().outcome == "Not modified."

    Source.objects.update(last_download_at=timezone.now() - schedule.UNCONDITIONAL_INTERVAL)
    scrape()
    assert not {"If-None-Match", "If-Modified-Since"} & set(site.requests[-1].headers)


def test_a_new_body_under_the_old_validators_is_read(source, site, scrape):
    scrape()
    scrape()
    assert FetchLog.objects.last().outcome == "Unchanged."

    site.serve("/feed", LONGER_FEED, headers=VALIDATORS)
    scrape()
    assert Story.objects.count() == 2


def test_a_notice_in_place_of_the_feed_is_an_error_that_changes_nothing_else(source, site, scrape):
    scrape()
    links = '<html><h2><a href="/2025/03/04/our-presses-are-being-oiled">Our presses are being oiled today</a></h2>'
    site.serve("/feed", links, headers={"ETag": "notice"})
    scrape()

    source.refresh_from_db()
    assert "instead of its feed" in source.last_error
    assert (source.etag, source.kind, Story.objects.count()) == (VALIDATORS["ETag"], "feed", 1)


@pytest.mark.parametrize(
    ("status", "target", "stored"),
    [(301, LONGER_FEED, "/new"), (308, FEED, "/new"), (302, FEED, "/feed"), (301, "<html>For sale</html>", "/feed")],
)
def test_only_a_permanent_redirect_to_something_readable_moves_a_source(source, site, scrape, status, target, stored):
    scrape()
    site.redirect("/feed", site.serve("/new", target), status)
    scrape()

    assert Source.objects.get().url == site.url(stored)


def test_a_move_to_the_address_of_another_source_breaks_neither(source, site, scrape):
    add_source(site.redirect("/old", "/feed", 301), full_text=False)
    scrape()

    assert Source.objects.filter(last_error="").exclude(last_success_at=None).count() == 2
    assert Story.objects.count() == 1


def test_failures_back_off_but_never_give_up_and_one_success_clears_them(source, site, scrape):
    site.serve("/feed", status=410)
    Source.objects.update(failures=1000)
    scrape()
    source.refresh_from_db()
    assert (source.active, source.last_error) == (True, "The server answered 410 Gone.")
    assert timedelta(hours=5) < source.next_fetch_at - timezone.now() <= schedule.LONGEST_RETRY

    site.serve("/feed", FEED)
    scrape()
    source.refresh_from_db()
    assert (source.failures, source.last_error) == (0, "")


def test_a_fault_in_a_reader_is_recorded_and_stops_nothing(source, scrape, monkeypatch):
    monkeypatch.setattr("scraper.crawling.source_reader.read_feed", lambda *args, **kwargs: 1 / 0)
    scrape()

    assert "ZeroDivisionError" in Source.objects.get().last_error


def test_the_interval_and_the_sign_of_silence_follow_how_often_a_source_publishes():
    now = datetime(2025, 3, 4, tzinfo=UTC)
    busy, hourly, monthly = ([now - timedelta(minutes=gap * n) for n in range(1, 50)] for gap in (1, 60, 43_200))

    intervals = [
        schedule.polling_interval(schedule.stories_per_day(dates, now)) for dates in (busy, hourly, monthly, [])
    ]

    assert intervals == [schedule.SHORTEST_INTERVAL, timedelta(minutes=20), *[schedule.LONGEST_INTERVAL] * 2]
    assert schedule.silent_after(hourly) < now + timedelta(days=7) < schedule.silent_after(monthly)


def test_the_log_is_bounded_and_shows_no_password(source):
    for _ in range(LOG_ENTRIES_PER_SOURCE + 5):
        log_fetch(source, "https://reader:secret@news.example/", "Unchanged.", ok=True, seconds=1)

    assert list(FetchLog.objects.values_list("url", flat=True)) == ["https://news.example/"] * LOG_ENTRIES_PER_SOURCE
