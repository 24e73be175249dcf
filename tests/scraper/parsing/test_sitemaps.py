import gzip
from datetime import UTC, datetime

import pytest

from scraper.parsing.items import Item, ReadError
from scraper.parsing.sitemaps import MAX_SITEMAP_BYTES, is_sitemap, read_sitemap

SITE = "https://example.com"
URL = f"{SITE}/sitemap.xml"
NEWS = """\ufeff
<?xml version="1.0" encoding="UTF-8"?><!-- <generator> -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
<url><loc>/undated</loc><news:news/></url>
<url><image:image><image:loc>/ferry.jpg</image:loc><image:title>A boat</image:title></image:image>
<loc> https://example.com/story?id=7&page=2 </loc><lastmod>2025-05-01</lastmod>
<news:news><news:publication><news:name>Courier</news:name><news:language>fr</news:language></news:publication>
<news:publication_date>2025-03-04T10:00+01:00</news:publication_date>
<news:title>F&ecirc;te <![CDATA[R&D]]> < 5</news:title></news:news></url>
<url><loc>javascript:go()</loc><news:news/></url></urlset>Served from cache""".encode()


def sitemap(root, entry, paths):
    entries = (f"<{entry}><loc>{SITE}{path}</loc><lastmod>{date}</lastmod></{entry}>" for path, date in paths.items())
    return f"<{root}>{''.join(entries)}</{root}>".encode()


@pytest.mark.parametrize("body", [NEWS, gzip.compress(NEWS)], ids=["plain", "gzip"])
def test_a_news_sitemap_is_read_despite_common_slips(body):
    found = read_sitemap(body, URL)
    nine = datetime(2025, 3, 4, 9, tzinfo=UTC)
    assert found.items == [
        Item(url=f"{SITE}/story?id=7&page=2", title="Fête R&D < 5", language="fr", published=nine),
        Item(url=f"{SITE}/undated"),
    ]
    assert (found.name, found.is_news) == ("Courier", True)


def test_a_plain_sitemap_gives_articles_without_sections():
    paths = ["/", "/sport", "/about-us", "/tag/boats", "/sport/rowers-win-the-spring-cup", "/2025/03/ferry"]
    found = read_sitemap(sitemap("urlset", "url", dict.fromkeys(paths, "")), URL)
    assert [item.url for item in found.items] == [SITE + path for path in paths[-2:]]


def test_an_index_puts_news_and_recent_sitemaps_first():
    paths = {"/tags.xml": "2025-06-01", "/a.xml": "2024-01-01", "/b.xml": "2025-01-01", "/news.xml": ""}
    found = read_sitemap(sitemap("sitemapindex", "sitemap", paths | {"/sitemap.xml": ""}), URL)
    assert found.children == [f"{SITE}/{name}.xml" for name in ("news", "b", "a", "tags")]


@pytest.mark.parametrize("body", [b"", b"<rss><urlset/></rss>", b"<!DOCTYPE html><html>", b"\x1f\x8bnot gzip"])
def test_other_documents_are_not_sitemaps(body):
    assert not is_sitemap(body)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'<!DOCTYPE u [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><urlset>&b;</urlset>', "declares entities"),
        (b"<urlset>" + b"<a>" * 300 + b"</a>" * 300 + b"</urlset>", "nested"),
        (b"<urlset><url><loc>https://example.com/cut-sh", "broken at line 1"),
        (b"<urlset>" + b"<url/>" * 100_001 + b"</urlset>", "100,000 entries"),
        (gzip.compress(b" " * 2**20) * (MAX_SITEMAP_BYTES // 2**20 + 1), "larger than 50 MiB"),
    ],
    ids=range(5),
)
def test_broken_or_excessive_sitemaps_are_refused(body, cause):
    with pytest.raises(ReadError, match=cause):
        read_sitemap(body, URL)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("start", "end", "count"), [("", "\n", 1), ("\ufeff", "\r\n", 3), ("\n", " \n\n", 500)])
def test_a_sitemap_in_text_form_is_read(start, end, count, pack):
    urls = [f"https://news.example/2025/03/ferry-returns-again-{number}" for number in range(count)]
    body = pack((start + end.join(["https://news.example/", *urls])).encode())

    assert [item.url for item in read_sitemap(body, "https://news.example/sitemap.txt").items] == urls


def test_a_text_that_only_opens_with_an_address_is_no_sitemap():
    assert not is_sitemap(b"https://news.example/ has moved.\nPlease tell us.\n")
