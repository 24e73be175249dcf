import gzip
from datetime import UTC, datetime, timedelta

import pytest

from scraper.models import Source, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT

FERRY, CHOIR = "/2025/03/island-ferry-returns-to-service", "/2025/03/town-choir-seeks-new-tenors"
DATED = '<meta property="article:published_time" content="2025-03-04T10:00:00+01:00">'
WALL = "<html><h1>We value your privacy</h1><p>We and our partners use cookies. Accept all cookies to continue.</p>"


def front_page(*paths, head=""):
    teasers = "".join(
        f'<article><h2><a href="{path}">Read about {path[9:].replace("-", " ")}</a></h2></article>' for path in paths
    )
    return f'<html><head><title>Courier</title>{head}</head><nav><a href="/about">About</a></nav><main>{teasers}</main>'


def sitemap(*entries, root="urlset"):
    namespaces = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    return f"<{root} {namespaces}>{''.join(entries)}</{root}>"


def news_entry(url, title):
    return f"<url><loc>{url}</loc><news:news><news:title>{title}</news:title></news:news></url>"


def titles():
    return sorted(Story.objects.values_list("title", flat=True))


@pytest.fixture(autouse=True)
def articles(site):
    site.serve(FERRY, article_page("Ferry returns", FERRY_REPORT, DATED))
    site.serve(CHOIR, article_page("Choir seeks tenors", FERRY_REPORT.replace("ferry", "choir")))


def test_a_home_page_leads_to_its_working_feed_and_later_to_a_new_one(site, scrape):
    link = '<link rel="alternate" type="application/rss+xml" href="{}">'
    site.serve("/rss", rss(item("From the feed", FERRY)))
    add_source(site.serve("/", front_page(CHOIR, head=link.format("/dead") + link.format("/rss"))))
    scrape()
    scrape()
    assert (titles(), site.paths.count("/")) == (["From the feed"], 1)
    assert Story.objects.get().published == datetime(2025, 3, 4, 9, tzinfo=UTC)

    site.serve("/rss", status=404)
    site.serve("/", front_page(head=link.format(site.serve("/atom", rss(item("From the feed", FERRY))))))
    for _ in range(6):
        scrape()
    assert Source.objects.values_list("url", "found_url", "last_error").get() == (site.url(), site.url("/atom"), "")
    assert titles() == ["From the feed"]


def test_robots_txt_leads_through_an_index_to_a_gzipped_news_sitemap_that_is_read_again(site, scrape):
    site.serve("/robots.txt", f"Sitemap: {site.url('/index.xml')}")
    parts = (f"<sitemap><loc>{site.url(path)}</loc></sitemap>" for path in ("/index.xml", "/gone.xml", "/news.xml.gz"))
    site.serve("/index.xml", sitemap(*parts, root="sitemapindex"), headers={"ETag": "same"})
    add_source(site.serve("/", front_page()))
    entries = [news_entry(site.url(FERRY), "One"), news_entry(site.url(CHOIR), "Two")]

    for listed in (entries[:1], entries):
        site.serve("/news.xml.gz", gzip.compress(sitemap(*listed).encode()))
        scrape()

    assert (titles(), Source.objects.get().kind) == (["One", "Two"], "sitemap")


def test_a_plain_sitemap_takes_its_headlines_from_the_articles(site, scrape):
    paths = (FERRY, "/2025/03/a-page-that-is-gone")
    add_source(site.serve("/sitemap.xml", sitemap(*(f"<url><loc>{site.url(path)}</loc></url>" for path in paths))))
    scrape()

    assert titles() == ["Ferry returns"]


def test_without_full_text_a_plain_sitemap_takes_its_headlines_from_the_addresses(site, scrape):
    add_source(site.serve("/map", sitemap(f"<url><loc>{site.url(FERRY)}-70412.html</loc></url>")), full_text=False)
    scrape()

    assert titles() == ["Island ferry returns to service"]


def test_a_front_page_gives_articles_and_walled_links_but_no_listings(site, scrape):
    walled, listing = "/2025/03/council-votes-on-the-budget", "/2025/03/all-the-stories-of-this-month"
    site.serve(walled, WALL)
    site.serve(listing, front_page(*(f"{CHOIR}-{n}" for n in range(20))))
    add_source(site.serve("/", front_page(FERRY, walled, listing)))
    scrape()
    assert titles() == ["Ferry returns", "Read about council votes on the budget"]
    assert set(Story.objects.values_list("outlet", flat=True)) == {"Courier"}

    site.serve(walled, article_page("Budget passes", FERRY_REPORT))
    site.serve("/", front_page(CHOIR, FERRY, walled, listing).replace("Read about", "More on"))
    scrape()
    assert titles() == ["Budget passes", "Choir seeks tenors", "Ferry returns"]


def test_one_canonical_address_joins_copies_but_not_different_articles(site, scrape):
    canonical = f'<link rel="canonical" href="{FERRY}">'
    site.serve(f"{FERRY}-copy", article_page("Ferry returns", FERRY_REPORT, canonical + DATED))
    site.serve(CHOIR, article_page("Choir seeks tenors", FERRY_REPORT.replace("ferry", "choir"), canonical))
    add_source(site.serve("/", front_page(FERRY, f"{FERRY}-copy", CHOIR)))
    scrape()

    assert sorted(Story.objects.values_list("url", flat=True)) == [site.url(FERRY), site.url(CHOIR)]


def test_the_feed_wins_over_the_page(site, scrape):
    site.serve(
        FERRY, article_page("Page title", FERRY_REPORT, DATED + '<link rel="canonical" href="https://wire.example/1">')
    )
    site.serve(CHOIR, WALL)
    ferry = item("Feed title", FERRY, pubDate="Sat, 01 Mar 2025 00:00:00 GMT")
    add_source(site.serve("/feed", rss(ferry, item("Choir", CHOIR, description="Tenors."))))
    scrape()

    choir, ferry = Story.objects.order_by("title")
    assert (ferry.title, ferry.url, ferry.published.day, ferry.text) == ("Feed title", site.url(FERRY), 1, FERRY_REPORT)
    assert (choir.text, Source.objects.get().full_text_share) == ("Tenors.", 0.5)


def test_selectors_and_patterns_override_the_guess(site, scrape):
    body = '<html><title>Notice</title><div id="text"><p>The pool is shut.</p><p class="ad">Buy towels.</p></div>'
    links = "".join(f'<a href="{site.serve(path, body)}">Notice</a>' for path in ("/n1", "/n2"))
    site.serve("/", front_page(FERRY) + f'<div class="list">{links}</div>')
    Source.objects.create(
        url=site.url(), link_selector=".list a", body_selector="#text", drop_selector=".ad", exclude_pattern="2$"
    )
    scrape()

    assert list(Story.objects.values_list("url", "text")) == [(site.url("/n1"), "The pool is shut.")]


def test_without_full_text_a_page_is_never_left_for_its_feed(site, scrape):
    head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    add_source(site.serve("/", front_page(head=head)), full_text=False)
    scrape()

    assert site.paths == ["/robots.txt", "/"]
    assert site.url("/rss") in Source.objects.get().last_error


@pytest.mark.parametrize("kind", ["page", "sitemap"])
def test_a_new_source_whose_stories_wait_for_their_pages_is_fetched_again_soon(kind, site, scrape):
    listing = front_page(CHOIR) if kind == "page" else sitemap(f"<url><loc>{site.url(CHOIR)}</loc></url>")
    add_source(site.serve("/news", listing))

    scrape()

    source = Source.objects.get()
    assert (source.kind, titles()) == (kind, ["Choir seeks tenors"])
    assert source.next_fetch_at - source.last_success_at <= timedelta(minutes=20)


@pytest.mark.parametrize("path", ["/sitemap.xml", "/index.xml"])
def test_a_sitemap_may_be_as_large_as_its_protocol_allows(path, site, scrape):
    entry = f"<url><loc>{site.url(FERRY)}</loc></url>"
    site.serve("/sitemap.xml", sitemap(f"<url>{' ' * 2**20}</url>" * 49, entry))
    site.serve("/index.xml", sitemap("<sitemap><loc>/sitemap.xml</loc></sitemap>", root="sitemapindex"))
    add_source(site.url(path))

    scrape()
    assert titles() == ["Ferry returns"]

    site.serve("/sitemap.xml", headers={"Content-Length": str(50 * 2**20 + 1)})
    scrape()
    assert "limit of 50 MiB" in Source.objects.get().last_error
