from scraper.parsing.discovery import find_feeds, find_sitemaps, sitemaps_in_robots

HOME = "https://example.com/"


def test_declared_feeds_come_before_linked_ones_and_comment_feeds_are_left_out():
    body = b"""<link rel="alternate" type="application/rss+xml" href="/comments/feed">
    <link rel="alternate" type="application/rss+xml" href="/podcast.xml">
    <link rel="Alternate" type="application/atom+xml; charset=utf-8" href="main.atom">
    <link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">
    <link rel="alternate" type="application/feed+json" href="file:///feed.json">
    <a href="/rss.xml">RSS</a> <a href="https://other.example/feed">A friend</a> <a href="/main.atom">Atom</a>"""
    assert find_feeds(body, HOME) == [f"{HOME}main.atom", f"{HOME}podcast.xml", f"{HOME}rss.xml"]


def test_a_section_page_prefers_its_own_feed():
    link = '<link rel="alternate" type="application/rss+xml" href="{}">'
    body = (link.format("/feed/") + link.format("/category/sport/feed/")).encode()
    assert find_feeds(body, f"{HOME}category/sport/")[0] == f"{HOME}category/sport/feed/"


def test_a_page_may_name_its_sitemap():
    assert find_sitemaps(b'<link rel="sitemap" href="/map.xml">', HOME) == [f"{HOME}map.xml"]


def test_robots_gives_news_sitemaps_first():
    text = "\ufeffSitemap: /all.xml\r\n# Sitemap: /old.xml\r\nSITEMAP:https://example.com/news.xml # fresh\r\n"
    assert sitemaps_in_robots(text, f"{HOME}robots.txt") == [f"{HOME}news.xml", f"{HOME}all.xml"]
