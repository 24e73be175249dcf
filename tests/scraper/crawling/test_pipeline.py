import pytest
from django.core.management import call_command
from django.utils import timezone

from scraper.crawling.jobs import scrape_now
from scraper.models import Arrival, ArticleJob, Lease, Source, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT


def test_a_feed_gives_stories_with_their_article_text(site, scrape):
    link = site.serve("/ferry", article_page("Page title", FERRY_REPORT))
    add_source(site.serve("/feed", rss(item("Ferry returns", link, description="It is back."))))

    scrape()

    story = Story.objects.get()
    assert (story.title, story.url, story.outlet) == ("Ferry returns", link, "Example Courier")
    assert FERRY_REPORT in story.text
    assert story.arrival.ready_at <= timezone.now()
    assert Source.objects.get().name == "Example Courier"
    assert not ArticleJob.objects.exists()
    assert not Lease.objects.exists()


def test_a_failed_article_leaves_the_summary_and_is_tried_again(site, scrape):
    add_source(site.serve("/feed", rss(item("Ferry returns", site.url("/ferry"), description="It is back."))))
    scrape()
    assert Story.objects.get().text == "It is back."
    assert Arrival.objects.get().ready_at <= timezone.now()
    assert "404" in ArticleJob.objects.get().error
    Arrival.objects.all().delete()

    site.serve("/ferry", article_page("Ferry returns", FERRY_REPORT))
    scrape()

    assert FERRY_REPORT in Arrival.objects.get().story.text


def test_without_full_text_only_the_feed_and_robots_are_fetched(site, scrape):
    call_command("add_source", site.serve("/feed", rss(item("Ferry returns", site.url("/ferry")))), "--no-full-text")

    scrape()

    assert site.paths == ["/robots.txt", "/feed"]
    assert Arrival.objects.get().ready_at <= timezone.now()


@pytest.mark.django_db(transaction=True)
def test_scrape_now_fetches_everything_once_and_reports_what_failed(site, other_site):
    links = [site.serve(f"/{n}", article_page(f"Report {n}", FERRY_REPORT)) for n in range(30)]
    items = [item(f"Report {n}", link) for n, link in enumerate([*links, site.url("/gone")])]
    add_source(site.serve("/feed", rss(*items)))
    add_source(other_site.url("/nothing"))

    failures = scrape_now()

    assert [(failure.url, failure.is_source) for failure in failures] == [
        (other_site.url("/nothing"), True),
        (site.url("/gone"), False),
    ]
    assert Story.objects.filter(has_full_text=True).count() == 30
    assert len(site.paths) == len(set(site.paths))
