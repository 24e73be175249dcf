import base64
from datetime import UTC, datetime

import pytest

from scraper.models import Story
from scraper.parsing.items import Item
from scraper.parsing.listings import CreditedItem, Listing
from scraper.parsing.urls import clean_link
from scraper.sources.editing import add_source
from scraper.stories.ingest import store_listing

pytestmark = pytest.mark.django_db
SITE, TITLE, SUMMARY = "https://news.example", "Fire closes the harbour", "A fire closed the harbour on Monday."
SLUG = "/news/fire-closes-the-harbour"


def entry(link, title=TITLE, summary=SUMMARY, day=4, hour=9):
    url = link if "//" in link else SITE + link
    published = datetime(2025, 3, day, hour, tzinfo=UTC) if day else None
    return Item(url=url, guid=url, title=title, summary=summary, published=published)


def credited(key, outlet="Courier", site=SITE):
    link, published = f"https://digest.example/articles/{key}", entry("").published
    summary = f"{TITLE} {outlet}"
    return CreditedItem(
        url=link, guid=key, title=TITLE, summary=summary, published=published, outlet=outlet, outlet_url=site
    )


def store(*items, feed=f"{SITE}/feed"):
    return store_listing(add_source(feed), Listing(kind="feed", title="Courier", home_url=SITE, items=list(items)))


ONE_ARTICLE = {
    "a time stamp": (entry("/fire?ts=1001"), entry("/fire?ts=1002")),
    "a time stamp and no date": (entry("/fire?ts=1001", day=0), entry("/fire?ts=1002", day=0)),
    "a token beside the id": (entry("/story?id=7&sid=11", summary=""), entry("/story?id=7&sid=12", summary="")),
    "a token and a new date": (entry(f"{SLUG}?t=1"), entry(f"{SLUG}?t=2", hour=10)),
    "a token in the path": (entry("/s/a81f/fire"), entry("/s/77c0/fire")),
    "the site's click counter": (entry("/click.php?id=991"), entry("/click.php?id=1044")),
    "a click counter elsewhere": (entry("https://feedproxy.google.com/~r/courier/~3/a81f/"), entry("/fire")),
    "an aggregator's new id": (credited("AU_1"), credited("AU_2")),
    "an aggregator and the publisher": (credited("AU_1"), entry("/fire")),
    **{
        f"AMP at {link}": (entry(link, day=0, summary=""), entry("/fire.html", day=0, summary=""))
        for link in (
            "/amp/fire.html",
            "/fire.html/amp/",
            "/fire.amp.html",
            "/fire.html?amp=1",
            "/fire.html?outputType=amp",
        )
    },
}
TWO_ARTICLES = {
    "two ids": (entry("/notice?id=1"), entry("/notice?id=2")),
    "two summaries": (entry("/notice?n=1", summary="Water off"), entry("/notice?n=2", summary="Pool shut")),
    "two hours": (entry("/bulletin?n=1"), entry("/bulletin?n=2", hour=10)),
    "two days": (entry(f"{SLUG}?n=1"), entry(f"{SLUG}?n=2", day=5)),
    "two titles": (entry("/fire?n=1"), entry("/fire?n=2", title="Harbour opens again")),
    "a short title": (entry("/a", title="Road closed", summary=""), entry("/b", title="Road closed", summary="")),
    "only the same day": (entry("/a", summary="", hour=0), entry("/b", summary="", hour=0)),
    "a reprint": (entry("/fire"), entry("https://post.example/fire")),
    "a reprint through an aggregator": (credited("AU_1"), credited("AU_2", "Post", "https://post.example")),
}


@pytest.mark.parametrize("second_feed", ["feed", "local"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("change", ONE_ARTICLE)
def test_an_article_under_another_link_is_stored_once(change, order, second_feed):
    first, second = ONE_ARTICLE[change][::order]

    assert (store(first), store(second, feed=f"{SITE}/{second_feed}"), store(first)) == (1, 0, 0)


@pytest.mark.parametrize("second_feed", ["feed", "local"])
@pytest.mark.parametrize("difference", TWO_ARTICLES)
def test_like_articles_stay_apart(difference, second_feed):
    first, second = TWO_ARTICLES[difference]
    store(first)
    store(second, feed=f"{SITE}/{second_feed}")

    assert sorted(Story.objects.values_list("url", flat=True)) == sorted([first.url, second.url])


def test_items_that_a_feed_lists_side_by_side_stay_apart_as_it_slides():
    one, two, three = (entry(f"/notice?n={number}") for number in range(3))

    assert (store(two, one), store(three, two)) == (2, 1)


def test_a_daily_column_under_changing_links_is_stored_once_a_day():
    for fetch in range(3):
        store(*(entry(f"/weather?ts={fetch}{day}", "Weather", f"Outlook {day}", day) for day in (3, 2, 1)))

    assert Story.objects.count() == 3


@pytest.mark.parametrize("alias", [f"/amp{SLUG}", f"{SLUG}?position=3"])
def test_two_addresses_of_an_article_in_one_listing_are_one_story(alias):
    assert store(entry(SLUG), entry(alias)) == 1


@pytest.mark.parametrize("first", [credited("AU_1"), entry("/amp/fire")], ids=["aggregator", "AMP"])
def test_the_story_gets_the_publishers_own_link(first):
    store(first, feed="https://digest.example/feed")
    store(entry("/fire"))

    assert Story.objects.values_list("url", "article_job__url", "text").get() == (
        f"{SITE}/fire",
        f"{SITE}/fire",
        SUMMARY,
    )


def google_news(length, address):
    key = base64.urlsafe_b64encode(b'\x08\x13"' + length + address.encode() + b"\xd2\x01\x00").decode().rstrip("=")
    return f"https://news.google.com/rss/articles/{key}?oc=5"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (google_news(b"\xc8\x01", f"{SITE}/{'a' * 179}"), f"{SITE}/{'a' * 179}"),
        (google_news(b"\x7f", SITE), None),
        (google_news(b"\x08", "AU_yqLxx"), None),
        ("https://news.google.com/rss/articles/A", None),
        ("https://news-example.cdn.ampproject.org/c/s/news.example/amp/fire", f"{SITE}/amp/fire"),
        ("https://www.google.co.uk/amp/s/news.example/fire?id=7", f"{SITE}/fire?id=7"),
    ],
    ids=range(6),
)
def test_a_link_that_carries_its_target_becomes_that_target(link, target):
    assert clean_link(link) == (target or link)


@pytest.mark.parametrize("published", [entry("").published, None])
def test_an_item_without_an_id_that_gains_a_link_stays_one_story(published):
    store(Item(title=TITLE, summary=SUMMARY, published=published))
    store(Item(title=TITLE, summary=SUMMARY, published=published, url=f"{SITE}/fire.mp3"))
    store(Item(title=TITLE, summary="Another fire.", published=published, url=f"{SITE}/other.mp3"))

    assert sorted(Story.objects.values_list("url", flat=True)) == [f"{SITE}/fire.mp3", f"{SITE}/other.mp3"]
