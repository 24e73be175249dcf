import pytest

from scraper.models import Source, Story
from scraper.sources.editing import add_source
from tests.certificates import server_context
from tests.loopback import Site, article_page, item, rss
from tests.scraper.texts import FERRY_REPORT


def test_an_https_source_and_its_articles_are_read(trusted_authority, site, scrape):
    with Site(tls=server_context()) as secure:
        feed = secure.serve(
            "/feed", rss(item("Pier reopens", secure.serve("/pier", article_page("Pier", FERRY_REPORT))))
        )
        add_source(site.redirect("/feed", feed, status=301))
        scrape()

    story = Story.objects.get()
    assert (story.url, story.text) == (f"https://{secure.host}/pier", FERRY_REPORT)
    assert Source.objects.get().last_error == ""


@pytest.mark.parametrize(
    ("trusted", "name", "cause"), [(False, "127.0.0.1", "is untrusted"), (True, "a.example", "another name")]
)
def test_a_source_with_a_bad_certificate_is_sent_nothing_and_names_the_cause(trusted, name, cause, request, scrape):
    if trusted:
        request.getfixturevalue("trusted_authority")
    with Site(tls=server_context(name)) as secure:
        add_source(secure.serve("/feed", rss(item("Pier reopens", secure.url("/pier")))))
        scrape()

    assert cause in Source.objects.get().last_error
    assert (secure.requests, Story.objects.count()) == ([], 0)
