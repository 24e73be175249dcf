from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from scraper import tasks
from scraper.crawling import leases
from scraper.crawling.jobs import scrape_now
from scraper.http.politeness import MAX_BACKOFF, parse_retry_after
from scraper.models import ArticleJob, Host, Lease, Source, Story
from scraper.sources.editing import add_source
from tests.loopback import item, rss

pytestmark = pytest.mark.django_db


def test_robots_txt_is_read_once_and_obeyed_on_every_hop(site, other_site, scrape):
    site.serve("/robots.txt", "\ufeffUser-agent: EventOrganizer\nDisallow: /private\n\nUser-agent: *\nDisallow: /")
    other_site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    away = site.redirect("/away", other_site.url("/story"))
    add_source(site.serve("/feed", rss(item("One", "/private/one"), item("Two", away))))

    scrape()
    scrape()

    assert (site.paths, other_site.paths) == (["/robots.txt", "/feed", "/away", "/feed"], ["/robots.txt"])
    assert Story.objects.count() == ArticleJob.objects.filter(error__contains="robots.txt").count() == 2


@pytest.mark.parametrize(("status", "fetched"), [(404, True), (403, True), (302, True), (500, False)])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(site, scrape, status, fetched):
    site.redirect("/robots.txt", "/robots.txt", status)
    add_source(site.serve("/feed", rss()))

    scrape()

    assert ("/feed" in site.paths, not Source.objects.get().last_error) == (fetched, fetched)


@pytest.fixture
def stale_robots(site, scrape):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private")
    add_source(site.serve("/feed", rss()))
    scrape()
    Host.objects.update(robots_read_at=timezone.now() - timedelta(days=2))
    site.serve("/feed", rss(item("One", "/private/one")))


@pytest.mark.parametrize("status", [500, 503, 429, None])
def test_the_stored_robots_txt_holds_while_the_file_cannot_be_had(stale_robots, site, scrape, status):
    site.routes["/robots.txt"] = lambda handler: status and handler.reply(status=status)

    scrape()

    assert site.paths == ["/robots.txt", "/feed"] * 2
    assert (Source.objects.get().last_error, "robots.txt" in ArticleJob.objects.get().error) == ("", True)


def test_a_rest_that_is_asked_for_at_robots_txt_is_given_before_the_stored_copy_is_used(stale_robots, site, scrape):
    site.serve("/robots.txt", status=429, headers={"Retry-After": "600"})
    scrape()
    assert (site.paths[2:], Story.objects.count()) == (["/robots.txt"], 0)

    Host.objects.update(next_request_at=timezone.now(), resting_until=timezone.now())
    scrape()
    assert (site.paths[3:], Story.objects.count()) == (["/feed"], 1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("setting", "robots"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_to_one_host_keep_their_distance_across_threads(site, settings, setting, robots):
    settings.ORGANIZER_HOST_DELAY = setting
    site.serve("/robots.txt", robots)
    for name in ("a", "b"):
        add_source(site.serve(f"/{name}", rss(item(name, site.redirect(f"/{name}/1", f"/{name}/2")))))

    scrape_now()

    assert len(site.requests) == 7
    assert min(later.at - earlier.at for earlier, later in pairwise(site.requests)) >= 0.1


@pytest.mark.parametrize("status", [429, 503])
def test_a_host_that_asks_for_rest_gets_it_while_others_are_fetched(site, other_site, scrape, status):
    add_source(site.serve("/feed", status=status, headers={"Retry-After": "600"}))
    add_source(site.serve("/second", rss()))
    add_source(other_site.serve("/feed", rss()))

    scrape()
    scrape()

    assert (site.paths, other_site.paths.count("/feed")) == (["/robots.txt", "/feed"], 2)
    assert timedelta(minutes=9) < Host.objects.get(name=site.host).next_request_at - timezone.now()


@pytest.mark.django_db(transaction=True)
def test_scrape_now_reports_a_resting_host_instead_of_waiting(site):
    add_source(site.serve("/feed", status=429, headers={"Retry-After": "600"}))

    assert "429" in scrape_now()[0].error
    assert "asked not to be fetched before" in scrape_now()[0].error


@pytest.mark.django_db(transaction=True)
def test_scrape_now_reports_a_very_long_crawl_delay_instead_of_waiting(site):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 900")
    add_source(site.serve("/feed", rss()))

    assert "asked not to be fetched before" in scrape_now()[0].error
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    ("header", "rest"),
    [
        ("120", timedelta(minutes=2)),
        ("Tue, 04 Mar 2025 09:05:00 GMT", timedelta(minutes=5)),
        ("9" * 400, MAX_BACKOFF),
        ("Fri, 01 Jan 2100 00:00:00 GMT", MAX_BACKOFF),
        ("soon", None),
    ],
)
def test_retry_after_is_read_within_a_cap(header, rest):
    assert parse_retry_after(header, datetime(2025, 3, 4, 9, tzinfo=UTC)) == rest


def test_a_job_is_leased_once_until_its_lease_lapses():
    source = add_source("https://news.example/feed")
    abandoned, host = leases.claim()
    assert leases.claim() is None

    Lease.objects.update(until=timezone.now())
    assert leases.claim()[0].source == source
    leases.release(abandoned, host)
    assert leases.claim() is None


def test_a_slow_host_holds_one_thread_and_the_sweep_queues_no_more_than_can_start(settings, monkeypatch):
    settings.ORGANIZER_HOST_DELAY = 1
    queued = []
    monkeypatch.setattr(tasks.fetch_due, "apply_async", lambda **options: queued.append(options))
    for url in ("slow.example/1", "slow.example/2", "slow.example/3", "quick.example"):
        add_source(url)

    tasks.sweep()
    assert len(queued) == 2
    assert leases.claim()[1].name == "slow.example"
    Host.objects.update(next_request_at=timezone.now())
    assert leases.claim()[1].name == "quick.example"
    tasks.sweep()
    assert (leases.claim(), len(queued)) == (None, 2)


def test_a_host_that_asks_for_no_rest_gets_none(site, scrape):
    add_source(site.serve("/feed", status=429, headers={"Retry-After": "0"}))
    scrape()

    assert Host.objects.get().next_request_at <= timezone.now()
