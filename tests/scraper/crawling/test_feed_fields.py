import base64
import html
import json

import pytest

from scraper.models import FetchLog, Story
from scraper.sources.editing import add_source
from tests.loopback import item, rss

TYPED = "Use <b>bold</b> when x<y and y=3, and write &amp; for &."
ENCODED = base64.b64encode("<p>Café <b>opens</b>.</p>".encode()).decode()
MEDIA = 'xmlns:m="http://search.yahoo.com/mrss/"'


def atom(*entries, namespace="http://www.w3.org/2005/Atom"):
    return f'<feed xmlns="{namespace}" {MEDIA}>{"".join(f"<entry>{entry}</entry>" for entry in entries)}</feed>'


@pytest.mark.parametrize("field", ["summary", "content", "m:description"])
@pytest.mark.parametrize("kind", ["", 'type="text"', 'type="text/plain"'])
def test_plain_atom_fields_stay_text(field, kind, poll):
    text = html.escape(TYPED)

    [story] = poll(atom(f"<title {kind}>{text}</title><{field} {kind}>{text}</{field}>"))

    assert (story.title, story.text) == (TYPED, TYPED)


@pytest.mark.parametrize("field", ["content_text", "summary"])
def test_plain_json_fields_stay_text(field, poll):
    [story] = poll(json.dumps({"items": [{"title": f"{TYPED} It&#8217;s so", field: TYPED}]}))

    assert (story.title, story.text) == (f"{TYPED} It’s so", TYPED)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('<content type="html">Café &lt;b>opens&lt;/b>.</content>', "Café opens."),
        ("<content>&lt;p>Café &lt;b>opens&lt;/b>.&lt;/p></content>", "Café opens."),
        (f'<content type="text/html" mode="base64">\n{ENCODED}\n</content>', "Café opens."),
        ('<content type="text/html" mode="base64">not base64!</content>', "In brief."),
        (f'<content type="image/png">{ENCODED}</content>', "In brief."),
        (f'<content type="application/octet-stream">{ENCODED}</content>', "In brief."),
        ('<content type="text/html" src="/elsewhere"/>', "In brief."),
    ],
)
def test_content_is_read_by_its_type_and_a_file_never_replaces_the_summary(content, text, poll):
    [story] = poll(atom(f"<title>Café</title><summary>In brief.</summary>{content}"))

    assert story.text == text


@pytest.mark.parametrize("wrap", [html.escape, "<![CDATA[{}]]>".format])
def test_a_huge_description_loses_neither_its_text_nor_the_items_after_it(wrap, poll):
    description = wrap(f'<img src="data:image/png;base64,{"A" * 11_000_000}"><p>The pier.</p>')

    stories = poll(rss(f"<item><title>One</title><description>{description}</description></item>", item("Two")))

    assert [(story.title, story.text) for story in stories] == [("One", "The pier."), ("Two", "")]


def test_the_fields_of_a_media_group_are_read_apart(poll):
    group = "<m:group><m:title>Pier film</m:title><m:description>Shot at dawn.</m:description></m:group>"

    [story] = poll(atom(f"<summary/>{group}"))

    assert (story.title, story.text) == ("Pier film", "Shot at dawn.")


@pytest.mark.parametrize(
    "feed",
    [
        rss('<item><title>One</title><enclosure url="/a.jpg" type="image/jpeg"/><enclosure url="/1.mp3"/></item>'),
        atom('<title>One</title><link rel="enclosure" type="audio/mpeg" href="/1.mp3"/>'),
        atom('<title>One</title><m:group><m:content url="/1.mp3"/></m:group>'),
        json.dumps({"items": [{"title": "One", "attachments": [{"url": "/1.mp3", "mime_type": "audio/mpeg"}]}]}),
    ],
    ids=range(4),
)
def test_an_item_with_only_a_recording_links_to_it_and_does_not_download_it(feed, site, scrape):
    add_source(site.serve("/feed", feed))

    scrape()

    assert (Story.objects.get().url, site.paths) == (site.url("/1.mp3"), ["/robots.txt", "/feed"])
    assert not FetchLog.objects.filter(ok=False)


@pytest.mark.parametrize(
    ("target", "url"),
    [
        ("https://courier.example/pier?id=7&amp;utm_source=reddit", "https://courier.example/pier?id=7"),
        ("https://forum.example/comments/a1/", "https://forum.example/comments/a1/"),
        ("https://pictures.example/pier.jpg", "https://forum.example/comments/a1/"),
        ("https://v.redd.it/a1", "https://forum.example/comments/a1/"),
    ],
)
def test_a_link_post_leads_to_its_article_and_loses_its_footer(target, url, poll):
    comments = "https://forum.example/comments/a1/"
    content = (
        '<div><p>At last.</p></div> submitted by <a href="/user/gull"> /u/gull </a> to <a href="/r/coast">r/coast</a>'
        f'<br/><span><a href="{target}">[link]</a></span> <span><a href="{comments}">[comments]</a></span>'
    )

    [story] = poll(
        atom(f'<title>Pier</title><link href="{comments}"/><content type="html">{html.escape(content)}</content>')
    )

    assert (story.url, story.text) == (url, "At last.")
