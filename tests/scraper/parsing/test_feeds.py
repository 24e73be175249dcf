import gzip
import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.parsing.feeds.reader import read_feed
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import MAX_ITEMS
from tests.loopback import item, rss

URL = "https://news.example/feeds/all"
FERRY = Item(
    url="https://news.example/ferry",
    title="Ferry returns",
    summary="It is back.\n\nAt last.",
    guid="urn:ferry",
    author="Ada Quill",
    language="en-GB",
    published=datetime(2025, 3, 4, 9, tzinfo=UTC),
)
FORMATS = {
    "rss 2.0": """<rss xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel><title>Courier</title>
        <language>en-GB</language><item><title>Ferry returns</title><link>/ferry?utm_source=rss</link>
        <guid isPermaLink="false">urn:ferry</guid><author>ada@news.example (Ada Quill)</author>
        <pubDate>Tue, 04 Mar 2025 10:00:00 CET</pubDate><description>Back.</description>
        <c:encoded><![CDATA[<p>It is back.</p><script>x()</script><p>At last.</p>]]></c:encoded></item>
        </channel></rss>""",
    "rss 1.0": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Courier</title><dc:language>en-GB</dc:language>
        </channel><item rdf:about="urn:ferry"><title>Ferry returns</title><link>https://news.example/ferry</link>
        <dc:creator>Ada Quill</dc:creator><dc:date>2025-03-04T09:00:00Z</dc:date>
        <description>It is back.&lt;br>At last.</description></item></rdf:RDF>""",
    "atom": """<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB"><title>Courier</title><entry>
        <title>Ferry returns</title><link rel="replies" href="/comments"/><link href="../ferry"/><id>urn:ferry</id>
        <updated>2025-04-01T00:00:00Z</updated><published>2025-03-04T09:00:00Z</published>
        <author><name>Ada Quill</name></author><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
        <p>It is back.</p><p>At <em>last</em>.</p></div></content></entry></feed>""",
    "json feed": json.dumps(
        {
            "title": "Courier",
            "language": "en-GB",
            "items": [
                {"id": "urn:ferry", "url": "/ferry", "title": "Ferry returns", "content_text": FERRY.summary}
                | {"authors": [{"name": "Ada Quill"}], "date_published": "2025-03-04T09:00:00Z"},
                "not an item",
            ],
        }
    ),
}


def titles(document, **options):
    body = document.encode() if isinstance(document, str) else document
    return [each.title for each in read_feed(body, URL, **options).items]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_item(name):
    listing = read_feed(FORMATS[name].encode(), URL)

    assert (listing.title, listing.language, listing.items) == ("Courier", "en-GB", [FERRY])


@pytest.mark.parametrize("body", [b"", b"<html><body><feed >", b'{"error": 1}', b"\x89PNG\r\n\x00\xff", b"<urlset />"])
def test_other_documents_are_not_feeds(body):
    assert read_feed(body, URL) is None


@pytest.mark.parametrize(
    "damage",
    [
        "<description>One<br>two <p>three <img src=a.png></description>",
        "<description>A stray </div></div> end tag</description>",
        "<description>5 < 6 & 7 > 2, <3 and ]]> too</description>",
        "<description>Control \x0b\x00 characters &#0; &#11; &#xD83D; &bogus;</description>",
        '<media:thumbnail url="a.png?w=1&h=2"/>',
        "<enclosure url=a.mp3>",
        "<enclosure url=http://cdn.example/a.mp3?b=1 length=1 length=2 hidden/>",
        "<itunes:summary>Stray </div></div></div></div> end tags</itunes:summary>",
        f"<media:description>{'line<br>' * 3000}</media:description>",
        f"<description>{'<div>' * 300}{'</div>' * 300}</description>",
        "<description><![CDATA[Cut after it was wr</description>",
        "<description>Left open <!-- here</description>",
    ],
    ids=lambda damage: damage[:40],
)
def test_damage_in_one_item_loses_no_item_or_field(damage):
    document = rss(f"<item><title>R&amp;D one</title>{damage}<link>/one</link></item>", item("Two & more", "/two"))

    found = read_feed(document.encode(), URL).items

    assert [(each.title, each.url[-4:]) for each in found] == [("R&D one", "/one"), ("Two & more", "/two")]


@pytest.mark.parametrize(
    "damage", ["<category></a></b></c></d></category>", '<x a="open>', f"<x>{'line<br>' * 300}</x>"], ids=range(3)
)
def test_damage_past_repair_costs_no_other_item(damage):
    document = rss(item("One"), f"<item><title>Two</title>{damage}</item>", item("Three"))

    assert titles(document) == ["One", "Two", "Three"]


def test_a_feed_that_is_cut_short_gives_its_whole_items_and_never_half_a_link():
    assert titles(rss(item("One", "/one"), item("Two", "/two-words")).partition("-words")[0]) == ["One"]
    with pytest.raises(ReadError, match="cut short"):
        titles(rss(item("Two", "/two-words")).partition("-words")[0])


def test_half_an_emoji_or_a_nul_in_a_json_feed_is_left_out():
    body = json.dumps({"items": [{"title": "Ferry\ud83d", "url": "/fe\0rry"}]}).encode()

    assert read_feed(body, URL).items == [Item(title="Ferry", url=FERRY.url)]


def test_noise_before_and_after_the_feed_is_ignored():
    assert titles("<b>Warning</b>: line 3\n" + rss(item("One")) + "<script>timing()</script>") == ["One"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_never_expand_or_read_files(tmp_path, encoding):
    secret = tmp_path / "secret"
    secret.write_text("SECRET")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "LAUGH"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{secret.as_uri()}">]>'
    feed = "<rss><channel><item><title>&a; &b; &c;</title></item></channel></rss>"
    document = f"<?xml version='1.0' encoding='{encoding}'?>{doctype}{feed}"

    assert titles(document.encode(encoding)) == ["&a; &b; &c;"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (rss("<item>" + "<a>" * 5000 + "</a>" * 5000 + "</item>"), "nested deeper"),
        (rss(item("Again") * (MAX_ITEMS + 1)), "more than the limit"),
        ('{"items": ' + "[" * 5000, "JSON"),
    ],
    ids=["nesting", "items", "json"],
)
def test_a_feed_past_a_limit_is_refused(document, words):
    with pytest.raises(ReadError, match=words):
        titles(document)


def test_a_date_without_a_zone_is_in_the_zone_of_the_source():
    body = rss(item("One", pubDate="2025-03-04 10:00")).encode()

    assert read_feed(body, URL, zone=ZoneInfo("Europe/Berlin")).items[0].published == FERRY.published


def test_the_other_dates_or_the_language_of_the_source_settle_day_and_month():
    unsettled = item("One", pubDate="04/03/2025 09:00")
    beside_another = read_feed(rss(unsettled, item("Two", pubDate="25/02/2025")).encode(), URL)
    in_french = read_feed(rss(unsettled).encode(), URL, language="fr")

    assert beside_another.items[0].published == in_french.items[0].published == FERRY.published


def test_an_ampersand_escaped_inside_cdata_does_not_spoil_the_link():
    body = rss("<item><link><![CDATA[/a?x=1&amp;y=2]]></link></item>").encode()

    assert read_feed(body, URL).items[0].url == "https://news.example/a?x=1&y=2"


def test_a_gzipped_feed_is_read_up_to_the_limit():
    assert titles(gzip.compress(rss(item("One")).encode())) == ["One"]
    with pytest.raises(ReadError, match="limit of 20 MB"):
        titles(gzip.compress(b"<rss>" + b" " * 20_000_000, 1))


@given(st.sampled_from(list(FORMATS.values())), st.integers(0, 600), st.integers(0, 20), st.text('<>&;/"![]#x0 \0é'))
def test_any_damage_gives_clean_items_or_a_read_error(document, start, length, junk):
    try:
        listing = read_feed((document[:start] + junk + document[start + length :]).encode(), URL)
    except ReadError:
        return
    for each in listing.items if listing else []:
        assert each.url == "" or each.url.startswith("http")
        assert "\0" not in each.title + each.summary + each.author + each.url


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("El ayuntamiento aprobó el lunes la reconstrucción del muelle norte, que lleva cerrado desde el invierno.", 4),
        ("The council voted on Monday to rebuild the north pier, which has been closed since the winter.", 3),
    ],
)
def test_the_language_of_the_text_beats_the_tag_for_the_order_of_day_and_month(text, month):
    entry = f"<item><title>{text}</title><pubDate>03/04/2025 10:00</pubDate></item>"
    feed = f"<rss><channel><language>en-US</language>{entry}</channel></rss>"

    assert read_feed(feed.encode(), "https://news.example/feed").items[0].published.month == month
