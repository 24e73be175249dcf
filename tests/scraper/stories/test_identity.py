from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.models import Arrival, ArticleJob, Sighting, Source, Story
from scraper.parsing.items import Item, StoryRecord
from scraper.parsing.listings import CreditedItem, Listing
from scraper.parsing.urls import clean_link
from scraper.sources.editing import add_source
from scraper.stories.ingest import store_listing
from scraper.stories.outlets import publisher_in
from scraper.stories.removal import delete_stories
from scraper.stories.store import store_imported

pytestmark = pytest.mark.django_db
HOME, SECTION, AGGREGATOR = "https://news.example/all", "https://feeds.news.example/local", "https://digest.example/"


def entry(title, path="", guid="", day=0, summary=""):
    published = datetime(2025, 3, day, tzinfo=UTC) if day else None
    return Item(
        title=title, url=path and f"https://news.example{path}", guid=guid, published=published, summary=summary
    )


def store(*items, feed=HOME, title="Courier"):
    return store_listing(add_source(feed), Listing(kind="feed", title=title, items=list(items)))


def titles():
    return sorted(Story.objects.values_list("title", flat=True))


SAME = {
    "a new GUID": (entry("Ferry", "/ferry", "1"), entry("Ferry", "/ferry", "2")),
    "a new GUID and date": (entry("Ferry", "/ferry", "1", 1), entry("Ferry", "/ferry", "2", 2)),
    "a GUID with a counter": (
        entry("Ferry", "/ferry", "https://news.example/ferry#0", 1),
        entry("Boat is back", "/ferry", "https://news.example/ferry#3", 1),
    ),
    "a new slug": (entry("Ferry", "/fery", "1"), entry("Ferry", "/ferry", "1")),
    "a new slug and headline": (
        entry("Ferry late", "/ferry-late", "post-7041", 1),
        entry("Boat is back", "/boat-back", "post-7041", 1),
    ),
    "a rewrite under one GUID": (entry("Ferry", "/ferry", "1", 1, "A"), entry("Boat", "/ferry", "1", 2, "B")),
    "a rewrite at an article's address": (
        entry("Ferry", "/news/123", "", 1, "A"),
        entry("Boat", "/news/123", "", 2, "B"),
    ),
    "an undated rewrite": (entry("Ferry returns", "/ferry"), entry("Boat is back", "/ferry")),
    "another spelling of the link": (entry("Ferry", "/ferry?a=1&b=2"), entry("Ferry", "/ferry/?b=2&a=1#top")),
    "a correction without a link": (entry("Ferry retruns", guid="1"), entry("Ferry returns", guid="1")),
    "a rewrite without a link": (entry("Ferry returns", guid="n-1"), entry("Boat is back", guid="n-1")),
}
DIFFERENT = {
    "one GUID": (entry("Ferry", "/ferry", "post", 1), entry("Choir", "/choir", "post", 2)),
    "one GUID on one day": (entry("Ferry", "/ferry", "post", 1), entry("Choir", "/choir", "post", 1)),
    "a row number and title": (entry("Weather", "/w/1", "1", 0, "Sun"), entry("Weather", "/w/2", "1", 0, "Rain")),
    "a row number and title, a day apart": (entry("Weather", "/w/1", "1", 1), entry("Weather", "/w/2", "1", 2)),
    "a row number and no link": (entry("Weather", "", "1", 1, "Sun"), entry("Weather", "", "1", 2, "Rain")),
    "a row number and the home page": (entry("Water off", "/", "1", 1), entry("Pool shut", "/", "1", 2)),
    "a row number and a standing page": (
        entry("Weather", "/w", "1", 1, "Sun"),
        entry("Weather", "/w", "1", 20, "Rain"),
    ),
    "an id that was given out again": (
        entry("Mayor resigns", "/mayor", "1001", 1, "Subscribe to read."),
        entry("Ferry sinks", "/ferry", "1001", 20, "Subscribe to read."),
    ),
    "one title": (entry("Weather", "/weather/1"), entry("Weather", "/weather/2")),
    "one link": (entry("Water off", "/notices", "", 1, "A"), entry("Pool shut", "/notices", "", 2, "B")),
    "one link and title": (entry("Weather", "/weather", "1", 1, "Sun"), entry("Weather", "/weather", "2", 2, "Rain")),
    "the home page's link": (entry("Water off", "/", day=1), entry("Pool shut", "/", day=1)),
    "a query": (entry("Ferry", "/story?id=1"), entry("Ferry", "/story?id=2")),
    "no link": (entry("Water off"), entry("Pool shut")),
    "no link or title": (entry("", summary="Water off"), entry("", summary="Pool shut")),
}


@pytest.mark.parametrize("change", SAME)
def test_a_changed_item_stays_one_story(change):
    before, after = SAME[change]
    store(before)
    published = Story.objects.get().published
    Arrival.objects.all().delete()

    assert store(after) == 0
    assert (titles(), Story.objects.get().published) == ([after.title], published)
    assert Arrival.objects.exists() == (before.title != after.title)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("shared", DIFFERENT)
def test_different_items_are_never_collapsed(shared, together):
    first, second = DIFFERENT[shared]
    for listed in [(second, first)] if together else [(first,), (second,)]:
        store(*listed)
    store(second, first)

    assert titles() == sorted([first.title, second.title])


def test_items_behind_one_link_are_told_apart_edited_and_not_given_that_page_as_their_text():
    store(entry("Water off on Mill Lnae", "/notices", day=1), entry("Pool shut", "/notices", day=1))
    store(entry("Road 7 closed", "/notices", day=1), entry("Water off on Mill Lane", "/notices", day=1))

    assert titles() == ["Pool shut", "Road 7 closed", "Water off on Mill Lane"]
    assert not ArticleJob.objects.exists()


@pytest.mark.parametrize("path", ["/notices", "/"])
@pytest.mark.parametrize("summary", ["", "See the notices page."])
def test_a_like_notice_does_not_replace_one_that_has_left_the_feed(path, summary):
    mill, hill, bell = (entry(f"Road closed: {name} Lane", path, "", 1, summary) for name in ("Mill", "Hill", "Bell"))
    store(mill, hill)
    store(bell, mill)

    assert titles() == [bell.title, hill.title, mill.title]


def test_notices_that_differ_only_in_their_text_are_both_kept():
    notices = entry("Notice", "/notices", "", 1, "Water off"), entry("Notice", "/notices", "", 1, "Pool shut")

    assert (store(*notices), store(*notices)) == (2, 0)


def test_an_article_listed_again_with_a_new_guid_and_date_is_stored_once():
    assert store(entry("Ferry", "/news/17", "2", 2), entry("Ferry", "/news/17", "1", 1)) == 1


def test_an_item_listed_twice_is_stored_once():
    assert store(entry("Ferry", "/ferry", "1", 1), entry("Ferry", "/ferry", "2", 1)) == 1


@given(
    links=st.sampled_from(["own", "shared", "none"]),
    guids=st.sampled_from(["stable", "changing", "constant", "position", "none"]),
    dated=st.booleans(),
    steps=st.lists(st.integers(0, 3), max_size=4),
    width=st.integers(2, 4),
)
def test_a_sliding_feed_stores_each_item_once_whatever_its_links_and_guids(links, guids, dated, steps, width):
    Story.objects.all().delete()
    Source.objects.all().delete()
    Sighting.objects.all().delete()
    seen, start = set(), 0
    for fetch, step in enumerate([0, *steps]):
        start += min(step, width - 1)
        items = []
        for position, n in enumerate(reversed(range(start, start + width))):
            guid = {"stable": f"g{n}", "changing": f"g{n}-{fetch}", "constant": "g", "position": str(position)}
            path = {"own": f"/story/{n}", "shared": "/notices"}
            items.append(entry(f"Report {n}", path.get(links, ""), guid.get(guids, ""), n + 1 if dated else 0))
        store(*items)
        seen |= {each.title for each in items}
    assert titles() == sorted(seen)


def test_one_article_in_two_feeds_is_one_story_and_one_fetch():
    store(entry("Ferry returns", "/ferry", "a", 1, "Long"))

    assert store(entry("The boat is back", "/ferry/", "b", 2, "Short"), feed=SECTION) == 0
    assert titles() == ["Ferry returns"]
    assert ArticleJob.objects.count() == 1


def test_a_second_source_fetches_the_article_that_the_first_does_not():
    add_source(HOME, full_text=False)
    store(entry("Ferry returns", "/ferry"))
    store(entry("Ferry returns", "/ferry"), feed=SECTION)

    assert ArticleJob.objects.get().story == Story.objects.get()


def test_one_source_cannot_overwrite_the_story_of_another_site():
    store(entry("Ferry returns", "/ferry", "1", 1))
    store(entry("Ferry returns", "/ferry", "1", 1), feed=AGGREGATOR)
    store(entry("Ferry sinks", "/ferry", "1", 1, "Forged"), feed=AGGREGATOR)

    assert list(Story.objects.values_list("title", "text")) == [("Ferry returns", "")]


def test_a_site_takes_its_story_back_from_a_source_that_listed_it_first():
    store(entry("Ferry sinks", "/ferry"), Item(title="Other", url="https://other.example/1"), feed=AGGREGATOR)
    store(entry("Ferry returns", "/ferry"))
    store(entry("Ferry sinks again", "/ferry"), feed=AGGREGATOR)

    story = Story.objects.get(url__contains="ferry")
    assert (story.title, story.outlet, story.source.url) == ("Ferry returns", "Courier", HOME)


def test_a_deleted_story_does_not_come_back():
    store(entry("Ferry", "/ferry"))
    delete_stories(Story.objects.all())

    assert store(entry("Ferry", "/ferry", summary="Edited")) + store(entry("Ferry", "/ferry"), feed=SECTION) == 0
    assert titles() == []


@pytest.mark.parametrize("scraped_first", [True, False])
def test_a_scraped_story_and_its_exported_line_are_one(scraped_first):
    ferry = entry("Ferry", "/ferry", day=1)
    line = StoryRecord(url=ferry.url, title="Ferry", published=ferry.published)
    steps = [lambda: store(ferry), lambda: store_imported([line])]
    for step in steps if scraped_first else reversed(steps):
        step()

    assert titles() == ["Ferry"]


def test_outlets_go_by_site_and_an_aggregator_credits_its_sources():
    store(entry("A", "/a"), title="Courier - World")
    store(entry("B", "/b"), feed=SECTION, title="Local news from the Courier")
    store(Item(title="C", url="https://news.example:8080/c"), feed="https://news.example:8080/", title="Courier")
    store(
        CreditedItem(title="D", url=f"{AGGREGATOR}d", outlet="The Courier", outlet_url="https://www.news.example"),
        CreditedItem(title="E", url=f"{AGGREGATOR}e", outlet="Harbour Post"),
        feed=AGGREGATOR,
    )

    outlets = list(Story.objects.order_by("title").values_list("outlet", flat=True))
    assert outlets == ["Courier", "Courier", "Courier (news.example:8080)", "Courier", "Harbour Post"]


def test_a_click_counter_is_not_an_outlet():
    for name in ("Courier", "Post"):
        items = [Item(title=name, url=f"https://feedproxy.google.com/~r/{name}/1")]
        listing = Listing(kind="feed", title=name, home_url=f"https://{name}.example/", items=items)
        store_listing(add_source(f"https://feeds.example/{name}"), listing)

    assert sorted(Story.objects.values_list("outlet", flat=True)) == ["Courier", "Post"]


@pytest.mark.parametrize(
    "title", ["World news | Harbour Post", "Harbour Post: all", "Harbour Post World", "Harbour Post RSS"]
)
def test_the_publisher_is_picked_out_of_a_title(title):
    assert publisher_in(title, "harbourpost.example", "world") == "Harbour Post"


@pytest.mark.parametrize(
    ("link", "cleaned"),
    [
        ("/a?id=7&utm_medium=rss&fbclid=x&ref=rss#xtor=RSS-1", "https://news.example/a?id=7"),
        ("/a?ref=B-17&source=12", "https://news.example/a?ref=B-17&source=12"),
        ("//Other.example/a b", "https://other.example/a%20b"),
        ("https://go.example/url?sa=t&url=https%3A%2F%2Fb.example%2Fa%3Futm_term%3D1", "https://b.example/a"),
        ("https://t.example/r/1?u=https://b.example/a", "https://b.example/a"),
        ("https://t.example/ct/7?redirect_uri=https://b.example/a", "https://b.example/a"),
        ("https://click.t.example/7?url=https://b.example/a", "https://b.example/a"),
        ("https://redir.t.example/rss/*https://b.example/a?id=7", "https://b.example/a?id=7"),
        ("https://t.example/?https%3A%2F%2Fb.example%2Fa", "https://b.example/a"),
        ("https://old.example/web/2025/https://b.example/a", "https://old.example/web/2025/https://b.example/a"),
        ("/a;jsessionid=AB12?spm=1&s_cid=2&_=17", "https://news.example/a"),
        ("www.b.example/a", "https://www.b.example/a"),
        ("/review?url=https://b.example/", "https://news.example/review?url=https://b.example/"),
        *((unusable, "") for unusable in ("javascript:alert(1)", "mailto:a@b.example", "http://[", "http://a:b/", " ")),
    ],
)
def test_links_become_absolute_and_clean(link, cleaned):
    assert clean_link(link, "https://reader:secret@news.example/feed") == cleaned
