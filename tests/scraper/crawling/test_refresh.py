import pytest

from scraper.models import ArticleJob, Source, Story
from scraper.parsing.refresh import refresh_target
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT

URL = "https://news.example/news/pier"


def meta(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def stub(head):
    return f"<html><head>{head}</head><body>One moment, please.</body></html>"


@pytest.mark.parametrize(
    "page",
    [
        stub(meta("0; url=real")),
        stub(meta("0;URL='real'")),
        stub(meta("0.5, real#top")),
        stub(meta("15; url = /news/real")),
        stub("<META CONTENT=0;url=real HTTP-EQUIV=Refresh>"),
        stub(f"<noscript>{meta('0;url=real')}</noscript><script>{'go();' * 99}</script>"),
        stub('<base href="/news/old/">' + meta("0;url=../real")),
        article_page("Moved", FERRY_REPORT, meta("0;url=real")),
    ],
    ids=range(8),
)
def test_a_page_that_only_leads_on_gives_its_target(page):
    assert refresh_target(page.encode(), URL, "text/html") == "https://news.example/news/real"


@pytest.mark.parametrize(
    "page",
    [
        article_page("Ferry", FERRY_REPORT, meta("20;url=/")),
        article_page("Ferry", FERRY_REPORT, f"<noscript>{meta('0;url=/enable-scripts')}</noscript>"),
        stub(meta("600;url=/")),
        stub(meta("0")),
        stub(meta("0;url=pier#top")),
        stub(meta("0;url=javascript:go()")),
        stub(meta("0;url=http://[")),
        stub(f"<!-- {meta('0;url=real')} -->"),
        rss(f"<item><description><![CDATA[<p>{meta('0;url=real')}]]></description></item>"),
    ],
    ids=range(9),
)
def test_any_other_refresh_is_ignored(page):
    assert refresh_target(page.encode(), URL, "text/html") == ""


@pytest.mark.parametrize(("head", "headers"), [(meta("0;url=/feed"), {}), ("", {"Refresh": "0;url=/feed"})])
def test_a_source_is_followed_through_a_refresh_each_time(head, headers, site, scrape):
    page = {"Content-Type": "text/html", **headers}
    site.routes["/old"] = lambda handler: handler.reply(
        stub(head), 304 if handler.headers["If-None-Match"] else 200, page
    )
    add_source(site.url("/old"), full_text=False)

    for title in ("Ferry returns", "Choir seeks tenors"):
        site.serve("/feed", rss(item(title)), headers={"ETag": title})
        scrape()

    assert (Story.objects.count(), Source.objects.get().url) == (2, site.url("/old"))


def test_a_refresh_obeys_robots_txt_and_the_limit_on_redirects(site, scrape):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private")
    site.serve("/pong", stub(meta("0;url=/ping")))
    links = site.serve("/a", stub(meta("0;url=/private"))), site.serve("/ping", stub(meta("0;url=/pong")))
    add_source(site.serve("/feed", rss(item("One", links[0]), item("Two", links[1]))))

    scrape()

    forbidden, endless = ArticleJob.objects.order_by("url").values_list("error", flat=True)
    assert ("robots.txt" in forbidden, "redirects more than" in endless) == (True, True)
