"""Checks the feed reader against real feeds, and times it beside feedparser.

Usage: python -m benchmarks.feeds FOLDER, where FOLDER holds the feeds and their expected.json.
"""

import io
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import feedparser

from scraper.parsing.feeds.reader import read_feed
from scraper.parsing.urls import clean_link

FEED_URL = "https://feeds.example/feed"
ROUNDS = 3


def differences(body: bytes, expected: dict[str, Any]) -> Iterator[str]:
    listing = read_feed(body, FEED_URL)
    items = listing.items if listing else []
    if len(items) != expected.get("entries", len(items)):
        yield f"{len(items)} items, expected {expected['entries']}"
    for first in items[:1]:
        published = first.published and f"{first.published:%Y-%m-%dT%H:%M:%SZ}"
        found = {"title": first.title, "link": first.url, "published": published}
        for field in found.keys() & expected.get("first", {}).keys():
            value = expected["first"][field]
            # Links are expected as written, and stored absolute and without tracking.
            wanted = clean_link(value or "", FEED_URL) if field == "link" else value
            if (found[field] or None) != (wanted or None):
                yield f"{field} {found[field]!r}, expected {wanted!r}"


def cpu_seconds(read: Callable[[bytes], object], bodies: list[bytes]) -> float:
    timings = []
    for _ in range(ROUNDS):
        started = time.process_time()
        for body in bodies:
            read(body)
        timings.append(time.process_time() - started)
    return min(timings)


def main(folder: Path) -> None:
    expected = json.loads((folder / "expected.json").read_bytes())
    bodies = {name: (folder / name).read_bytes() for name in expected}
    matching = 0
    for name, body in bodies.items():
        found = list(differences(body, expected[name]))
        matching += not found
        for difference in found:
            print(f"{name}: {difference}")
    print(f"{matching} of {len(bodies)} feeds match")
    ours = cpu_seconds(lambda body: read_feed(body, FEED_URL), list(bodies.values()))
    peer = cpu_seconds(lambda body: feedparser.parse(io.BytesIO(body)), list(bodies.values()))
    print(f"CPU: {ours:.2f} s, feedparser {peer:.2f} s, {peer / ours:.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
