import pytest

from scraper.models import ArticleJob, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT

TITLE = "Island ferry returns"


def page(canonical, text=FERRY_REPORT):
    return article_page(TITLE, text).replace("</head>", f'<link rel="canonical" href="{canonical}"></head>')


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("links", [("/a1", "/news/ferry"), ("/news/ferry", "/a1"), ("/a1", "/lite"), ("/lite", "/a1")])
def test_links_that_lead_to_one_article_give_one_story(site, scrape, links, at_once):
    for path in ("/news/ferry", "/lite"):
        site.serve(path, page("/news/ferry"))
    site.serve("/a1", status=302, headers={"Location": "/news/ferry"})
    for number, link in enumerate(links):
        add_source(site.serve(f"/feed{number}", rss(item(TITLE, link))))
        if not at_once:
            scrape()
    scrape()

    assert list(Story.objects.values_list("text", flat=True)) == [FERRY_REPORT]
    assert not ArticleJob.objects.exists()


def test_articles_that_share_a_title_and_a_canonical_address_stay_apart(site, scrape):
    site.serve("/one", page("/news"))
    site.serve("/two", page("/news", FERRY_REPORT.replace("Monday", "Friday")))
    add_source(site.serve("/feed", rss(item(TITLE, "/one"), item(TITLE, "/two"))))
    scrape()

    assert Story.objects.count() == 2
