"""Reads JSON Feed."""

import html
import json
import re
from datetime import tzinfo
from typing import Any

from scraper.parsing.dates import parse_date
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import Listing, check_count
from scraper.parsing.plain_text import plain_text, tidy
from scraper.parsing.urls import clean_link

NUMBERED_REFERENCE = re.compile(r"&#[0-9]{2,6};")


def read_json_feed(text: str, url: str, zone: tzinfo) -> Listing | None:
    try:
        feed = json.loads(text, strict=False)
    except RecursionError as error:
        raise ReadError("The JSON is nested too deeply to be a feed.") from error
    except ValueError as error:
        raise ReadError(f"The answer is damaged JSON: {error}.") from error
    if not isinstance(feed.get("items"), list):
        return None
    check_count(feed["items"], "feed")
    language = _string(feed, "language")
    items = [_read_item(entry, url, zone, language) for entry in feed["items"] if isinstance(entry, dict)]
    return Listing(kind="feed", title=_read_title(feed), language=language, items=items)


def _read_item(entry: dict[str, Any], url: str, zone: tzinfo, feed_language: str) -> Item:
    language = _string(entry, "language") or feed_language
    authors = entry["authors"] if isinstance(entry.get("authors"), list) else [entry.get("author")]
    names = (tidy(_string(author, "name")) for author in authors if isinstance(author, dict))
    plain = html.escape(_string(entry, "content_text", "summary"))
    return Item(
        url=_read_link(entry, url),
        title=_read_title(entry),
        summary=plain_text(_string(entry, "content_html")) or plain_text(plain),
        guid=_string(entry, "id"),
        author=", ".join(filter(None, names)),
        language=language,
        published=parse_date(_string(entry, "date_published", "date_modified"), zone, language),
    )


def _read_title(record: dict[str, Any]) -> str:
    """A title is plain text, though WordPress writes its punctuation as numbered references."""
    return tidy(NUMBERED_REFERENCE.sub(lambda found: html.unescape(found[0]), _string(record, "title")))


def _read_link(entry: dict[str, Any], url: str) -> str:
    attachments = entry["attachments"] if isinstance(entry.get("attachments"), list) else []
    files = (
        clean_link(_string(file, "url"), url)
        for file in attachments
        if isinstance(file, dict) and not _string(file, "mime_type").startswith("image/")
    )
    page = clean_link(_string(entry, "url", "external_url"), url) or clean_link(_string(entry, "id"))
    return page or next(filter(None, files), "")


def _string(record: dict[str, Any], *names: str) -> str:
    return next((str(record[name]) for name in names if isinstance(record.get(name), str | int) and record[name]), "")
