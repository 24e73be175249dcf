import pytest

from scraper.models import ArticleJob, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT

TITLE = "Island ferry returns to service"
PARTS = FERRY_REPORT.split("\n\n")


def page(text, links="", title=TITLE):
    return article_page(title, text).replace("</article>", f"</article><nav>{links}</nav>")


def fetch(site, scrape, path):
    add_source(site.serve("/feed", rss(item(TITLE, site.url(path)))))
    scrape()
    return Story.objects.get().text


@pytest.mark.parametrize(
    ("first", "later", "link"),
    [
        ("/ferry", "/ferry?page={}", '<a href="{url}">Weiter</a>'),
        ("/ferry/", "/ferry/{}/", '<a href="{url}"><span>{number}</span></a>'),
        ("/ferry.html", "/ferry_{}.html", '<a href="{url}">{number}</a>'),
        ("/ferry", "/ferry/seite-{}", '<a rel="next" href="{url}">›</a>'),
        ("/read?id=7&page=1", "/read?id=7&page={}", '<a href="{url}">Next</a>'),
    ],
)
def test_the_pages_of_an_article_are_joined(first, later, link, site, scrape):
    for number, text in enumerate(PARTS, 1):
        links = link.format(url=later.format(number + 1), number=number + 1) if number < len(PARTS) else ""
        site.serve(later.format(number) if number > 1 else first, page(text, links, f"{TITLE} ({number})"))

    assert fetch(site, scrape, first) == FERRY_REPORT


@pytest.mark.parametrize(
    ("first", "other", "title"),
    [
        ("/ferry", "/bakery", TITLE),
        ("/news/1", "/news/2", TITLE),
        ("/ferry/", "/ferry/comment-page-2/", TITLE),
        ("/ferry", "/ferry-2", "Bakery wins county bread prize"),
    ],
)
def test_the_next_post_is_not_a_further_page(first, other, title, site, scrape):
    site.serve(first, page(PARTS[0], f'<a rel="next" href="{other}">Next</a>'))
    site.serve(other, page(PARTS[1], title=title))

    assert fetch(site, scrape, first) == PARTS[0]


def test_a_page_that_fails_leaves_those_before_it_and_is_tried_again(site, scrape):
    site.serve("/ferry", page(PARTS[0], '<a href="/ferry/2">2</a>'))
    assert fetch(site, scrape, "/ferry") == PARTS[0]
    assert "404" in ArticleJob.objects.get().error

    site.serve("/ferry/2", page(PARTS[1]))
    scrape()

    assert Story.objects.get().text == "\n\n".join(PARTS[:2])
    assert not ArticleJob.objects.exists()
