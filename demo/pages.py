"""What one invented outlet's site looks like: its home page, feed and articles."""

import re
import textwrap
from dataclasses import dataclass
from datetime import datetime
from html import escape

from django.utils.feedgenerator import Atom1Feed, Rss201rev2Feed
from django.utils.text import slugify

from demo.stories import DemoStory, Outlet

FEED_PATH = "/feed.xml"
FEED_CLASSES = {"rss": Rss201rev2Feed, "atom": Atom1Feed}
NOTICE = "Invented news for the Event Organizer demo. None of this happened."
SUMMARY_LENGTH = 160
FORBIDDEN_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
STYLE = """
body { max-width: 42rem; margin: 0 auto; padding: 1rem; font: 1.1rem/1.6 Georgia, serif; color: #222 }
a { color: inherit }
h1 { line-height: 1.2 }
li { margin: .5rem 0 }
nav { display: flex; justify-content: space-between; align-items: baseline; border-bottom: 3px double }
nav strong { font-size: 1.8rem }
aside, footer, time { font: .85rem/1.5 system-ui, sans-serif; color: #555 }
aside { background: #fff3c4; padding: .5rem 1rem; margin-bottom: 1rem }
footer { border-top: 1px solid #ccc; margin-top: 2rem; padding-top: 1rem }
"""


@dataclass(frozen=True)
class Article:
    story: DemoStory
    number: int
    published: datetime

    @property
    def path(self) -> str:
        return f"/news/{self.number}/{slugify(self.story.title)[:80]}"


def render_feed(outlet: Outlet, site_url: str, articles: list[Article]) -> str:
    feed = FEED_CLASSES[outlet.feed_format](
        title=outlet.name, link=f"{site_url}/", description=NOTICE, feed_url=site_url + FEED_PATH
    )
    for article in articles:
        summary = textwrap.shorten(article.story.text, SUMMARY_LENGTH, placeholder="…")
        feed.add_item(
            title=FORBIDDEN_IN_XML.sub(" ", article.story.title),
            link=site_url + article.path,
            unique_id=site_url + article.path,
            # Readers take a summary to be HTML, so it is escaped once here and again as XML.
            description=escape(FORBIDDEN_IN_XML.sub(" ", summary), quote=False),
            pubdate=article.published,
            updateddate=article.published,
        )
    return feed.writeString("utf-8")


def render_home(outlet: Outlet, articles: list[Article]) -> str:
    items = "\n".join(
        f'<li><a href="{article.path}">{escape(article.story.title)}</a> {_render_time(article.published)}</li>'
        for article in articles
    )
    return _render_page(outlet, outlet.name, f"<h1>Latest news</h1>\n<ul>{items}</ul>")


def render_article(article: Article) -> str:
    story = article.story
    metadata = f"""<meta property="og:type" content="article">
<meta property="og:title" content="{escape(story.title)}">
<meta property="article:published_time" content="{article.published.isoformat()}">"""
    paragraphs = "\n".join(f"<p>{escape(paragraph)}</p>" for paragraph in story.paragraphs)
    content = f"""<header><h1>{escape(story.title)}</h1>{_render_time(article.published)}</header>
<article>{paragraphs}</article>"""
    return _render_page(story.outlet, f"{story.title} | {story.outlet.name}", content, metadata)


def _render_time(moment: datetime) -> str:
    return f'<time datetime="{moment.isoformat()}">{moment:%d %B %Y, %H:%M} UTC</time>'


def _render_page(outlet: Outlet, title: str, content: str, metadata: str = "") -> str:
    name = escape(outlet.name)
    return f"""<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<meta property="og:site_name" content="{name}">
{metadata}
<link rel="alternate" type="application/{outlet.feed_format}+xml" title="{name}" href="{FEED_PATH}">
<style>{STYLE}</style>
</head>
<body>
<aside role="note">{NOTICE}</aside>
<nav><a href="/"><strong>{name}</strong></a> <a href="{FEED_PATH}">Feed</a></nav>
<main>{content}</main>
<footer>{name} is not a real publication.</footer>
</body>
</html>
"""
