import pytest

from scraper.parsing.front_pages.reader import check_url_pattern, read_front_page
from scraper.parsing.items import ReadError

HOME = "https://www.example.co.uk/"
FRONT = """<html lang="en"><head><title>Courier</title></head><body>
<nav><a href="/guides/how-to-read-the-courier">How to read the Courier today</a></nav>
<h2><a href="/sport-and-island-games">Sport and island games</a></h2>
<div><a href="/2025/03/ferry?box=top"><img></a><h2><a href="/2025/03/ferry">Ferry timetable changes</a></h2>
  <a href="/2025/03/ferry#comments">12 comments</a>
  <a href="/author/ada-van-der-finch">Ada van der Finch, editor</a></div>
<a class="card" href="//local.example.co.uk/story/884211">
  <p>Local</p><h3>Library opens a seed exchange</h3><p>More.</p></a>
<h2><a href="/sport-and-island-games/rowers-win-the-spring-cup">Rowers win the spring cup</a></h2>
<p>The board changed its mind, <a href="/2019/01/old">as we reported some years ago</a>, after a long debate.</p>
<a href="https://ads.other.co.uk/2025/03/buy">Buy a very fine boat today</a>
<a href="/tag/ferries-and-other-boats">Ferries and other boats</a> <a href="/2025/02/">Stories from February 2025</a>
<a href="javascript:go()">Open the list of all sections</a> <a href="/privacy-policy">How we look after your data</a>
<footer><a href="/2020/01/our-promise">Our promise to all our readers</a></footer>"""


def found(markup, **options):
    return [(item.url, item.title) for item in read_front_page(markup.encode(), HOME, **options).items]


def test_articles_are_found_once_each_and_navigation_is_not():
    assert found(FRONT) == [
        (f"{HOME}2025/03/ferry", "Ferry timetable changes"),
        ("https://local.example.co.uk/story/884211", "Library opens a seed exchange"),
        (f"{HOME}sport-and-island-games/rowers-win-the-spring-cup", "Rowers win the spring cup"),
    ]


@pytest.mark.parametrize("address", ["/{}", "/a/{}.html", "/?p={}", "/read.php?id={}", "/news/view?item={}"])
@pytest.mark.parametrize("headline", ["Bakers win regional prize", "面包师赢得地区大奖"])
def test_plain_addresses_count_when_several_carry_headlines(address, headline):
    links = "".join(f'<li><a href="{address.format(number)}">{headline}</a>' for number in range(1, 4))
    urls = [url for url, _ in found(f'<a href="/sport">Sport</a><ul>{links}</ul>')]
    assert urls == [HOME[:-1] + address.format(number) for number in range(1, 4)]


@pytest.mark.parametrize(("head", "count"), [('<link rel="canonical" href="https://new.example/">', 3), ("", 12)])
def test_a_mirror_gives_the_articles_of_the_site_that_it_copies(head, count):
    links = (
        f'<h2><a href="https://new.example/{number}">Bakers win regional prize</a></h2>' for number in range(count)
    )
    assert len(found(head + "".join(links))) == count


def test_links_follow_the_base_element():
    assert (
        found('<base href="/news/"><h2><a href="ferry">Ferry timetable changes</a></h2>')[0][0] == f"{HOME}news/ferry"
    )


def test_a_selector_or_a_pattern_replaces_the_guess():
    assert [url for url, _ in found(FRONT, link_selector="footer")] == [f"{HOME}2020/01/our-promise"]
    assert [title for _, title in found(FRONT, link_selector=".card h3")] == ["Library opens a seed exchange"]
    assert [url for url, _ in found(FRONT, url_pattern="/2019/")] == [f"{HOME}2019/01/old"]
    assert found(FRONT, link_selector="footer", url_pattern="/2019/") == []


def test_a_notice_has_no_articles():
    assert found('<h1>Back shortly</h1><a href="/status">See the state of our services</a>') == []


def test_a_bad_pattern_is_explained():
    with pytest.raises(ReadError, match="not a regular expression"):
        check_url_pattern("(")


def test_a_bad_selector_is_explained():
    with pytest.raises(ReadError, match="CSS selector"):
        found(FRONT, link_selector="a[")


def test_a_maintenance_page_lists_nothing():
    link = '<h2><a href="/2025/03/04/planned-work">Planned work on our servers this weekend</a></h2>'
    assert read_front_page(f"<title>Down for maintenance</title>{link}".encode(), "https://news.example/").items == []
