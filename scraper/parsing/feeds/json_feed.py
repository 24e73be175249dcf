"""Reads JSON Feed."""

import html
import json
from datetime import tzinfo
from typing import Any

from scraper.parsing.dates import parse_date
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import Listing, check_count
from scraper.parsing.plain_text import plain_text, plain_title, tidy
from scraper.parsing.urls import clean_link


def read_json_feed(body: bytes, url: str, zone: tzinfo) -> Listing | None:
    try:
        feed = json.loads(body, strict=False)
    except RecursionError as error:
        raise ReadError("The JSON is nested too deeply to be a feed.") from error
    except ValueError as error:
        raise ReadError(f"The answer is damaged JSON: {error}.") from error
    if not isinstance(feed.get("items"), list):
        return None
    check_count(feed["items"], "feed")
    language = _string(feed, "language")
    items = [_read_item(entry, url, zone, language) for entry in feed["items"] if isinstance(entry, dict)]
    return Listing(kind="feed", title=plain_title(_string(feed, "title")), language=language, items=items)


def _read_item(entry: dict[str, Any], url: str, zone: tzinfo, feed_language: str) -> Item:
    language = _string(entry, "language") or feed_language
    authors = entry["authors"] if isinstance(entry.get("authors"), list) else [entry.get("author")]
    names = (tidy(_string(author, "name")) for author in authors if isinstance(author, dict))
    markup = _string(entry, "content_html") or html.escape(_string(entry, "content_text", "summary"))
    return Item(
        url=clean_link(_string(entry, "url", "external_url"), url) or clean_link(_string(entry, "id")),
        title=plain_title(_string(entry, "title")),
        summary=plain_text(markup),
        guid=_string(entry, "id"),
        author=", ".join(filter(None, names)),
        language=language,
        published=parse_date(_string(entry, "date_published", "date_modified"), zone, language),
    )


def _string(record: dict[str, Any], *names: str) -> str:
    return next((str(record[name]) for name in names if isinstance(record.get(name), str | int) and record[name]), "")
