from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin

import feedparser
import pytest
import requests
from bs4 import BeautifulSoup

from demo.outlets import Outlets
from demo.pages import NOTICE
from demo.stories import DemoStory, Outlet, load_stories

GAZETTE = Outlet("Gazette")


def get(url):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, timeout=10)


def read_feed(feed):
    parsed = feedparser.parse(get(feed.url).content)
    assert not parsed.bozo
    return parsed


def test_each_outlet_serves_its_first_wave_in_a_feed_of_its_own():
    stories = load_stories()
    formats = set()
    with Outlets(stories) as outlets:
        for feed in outlets.feeds:
            parsed = read_feed(feed)
            formats.add(parsed.version)
            expected = [story.title for story in stories if story.outlet.name == feed.name and story.wave == 1]
            assert parsed.feed.title == feed.name
            assert [entry.title for entry in reversed(parsed.entries)] == expected
            assert all(entry.summary.endswith("…") for entry in parsed.entries)
    assert formats == {"rss20", "atom10"}


def test_a_wave_adds_stories_and_leaves_earlier_dates_alone():
    stories = [
        DemoStory("a", GAZETTE, "Old", "Text", age=timedelta(days=1)),
        DemoStory("b", GAZETTE, "New", "Text", wave=2, age=timedelta(hours=-1)),
    ]
    with Outlets(stories) as outlets:
        [before] = read_feed(outlets.feeds[0]).entries
        assert get(urljoin(before.link, "/news/2/new")).status_code == 404
        assert outlets.release_wave()
        assert not outlets.release_wave()
        assert outlets.wave == 2
        new, old = read_feed(outlets.feeds[0]).entries
        assert get(new.link).ok
    assert (old.link, old.published) == (before.link, before.published)
    assert datetime(*new.published_parsed[:6], tzinfo=UTC) <= datetime.now(UTC)


@pytest.mark.parametrize("feed_format", ["rss", "atom"])
def test_markup_in_a_story_stays_text_and_the_notice_stays_outside_it(feed_format):
    outlet = Outlet("Q&A <Daily>", feed_format=feed_format)
    story = DemoStory("a", outlet, 'Is "1 < 2" & more?', "<script>x()</script> café\n\nSecond &amp; last")
    with Outlets([story]) as outlets:
        [entry] = read_feed(outlets.feeds[0]).entries
        page = BeautifulSoup(get(entry.link).text, "lxml")
    assert BeautifulSoup(entry.summary, "lxml").text == " ".join(story.paragraphs)
    assert page.h1.text == story.title
    assert [paragraph.text for paragraph in page.select("article p")] == story.paragraphs
    assert NOTICE in page.text
    assert NOTICE not in page.main.text


def test_control_characters_do_not_break_a_feed():
    with Outlets([DemoStory("a", GAZETTE, "Odd\x0btitle", "Odd\x01text")]) as outlets:
        [entry] = read_feed(outlets.feeds[0]).entries
    assert (entry.title, entry.summary) == ("Odd title", "Odd text")


def test_the_home_page_leads_to_the_feed_and_articles_until_the_site_stops():
    with Outlets([DemoStory("a", GAZETTE, "Headline", "Text")]) as outlets:
        home = urljoin(outlets.feeds[0].url, "/")
        page = BeautifulSoup(get(home).text, "lxml")
        assert urljoin(home, page.select_one("link[rel=alternate]")["href"]) == outlets.feeds[0].url
        assert get(urljoin(home, page.select_one("main a")["href"])).ok
        assert "Allow: /" in get(urljoin(home, "/robots.txt")).text
    with pytest.raises(requests.ConnectionError):
        get(home)
