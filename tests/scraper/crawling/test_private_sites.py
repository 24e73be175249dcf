import pytest
from django.core import serializers

from scraper.models import ArticleJob, FetchLog, Source, Story
from scraper.sources.editing import add_source
from scraper.sources.preview import preview_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT


@pytest.fixture
def private_source(site, other_site, db):
    """A home page that names its feed. One article is on the site, one leads away, and one is elsewhere."""
    site.serve("/", f'<html><link rel="alternate" type="application/rss+xml" href="{site.url("/feed")}"></html>')
    links = [
        site.serve("/ferry", article_page("Ferry returns", FERRY_REPORT)),
        site.redirect("/away", other_site.url("/choir")),
        other_site.url("/pier"),
    ]
    site.serve("/feed", rss(*(item(f"Story at {link[-4:]}", link) for link in links)))
    return add_source(f"http://ann:sesame@{site.host}/")


def test_a_password_opens_its_whole_site_and_goes_nowhere_else(private_source, site, other_site, scrape):
    scrape()

    assert {request.headers["Authorization"] for request in site.requests} == {"Basic YW5uOnNlc2FtZQ=="}
    assert {request.headers["Authorization"] for request in other_site.requests} == {None}
    assert Story.objects.get(url=site.url("/ferry")).text == FERRY_REPORT
    stored = serializers.serialize("json", [*Story.objects.all(), *ArticleJob.objects.all(), *FetchLog.objects.all()])
    assert "sesame" not in stored + Source.objects.get().found_url


def test_the_preview_uses_the_password_and_does_not_show_it(private_source, site):
    preview = preview_source(private_source)

    assert all(request.headers["Authorization"] for request in site.requests)
    assert preview.article.text == FERRY_REPORT
    assert "sesame" not in repr(preview)


def test_a_source_that_moves_within_its_site_keeps_its_password(site, scrape):
    site.redirect("/old", site.serve("/new", rss()), 301)
    add_source(f"http://ann:sesame@{site.host}/old")

    scrape()

    assert Source.objects.get().url == f"http://ann:sesame@{site.host}/new"
