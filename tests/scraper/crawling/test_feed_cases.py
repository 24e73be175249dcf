"""Each file in cases/ is an invented feed with a fault that has tripped up another reader."""

import json
from pathlib import Path

import pytest

from scraper.models import Source, Story
from scraper.sources.editing import add_source

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def describe(story):
    is_first_seen = abs((story.published - story.first_seen).total_seconds()) < 0.01
    return {
        "title": story.title,
        "path": story.url.removeprefix("https://news.example.com"),
        "published": None if is_first_seen else f"{story.published:%Y-%m-%dT%H:%M:%SZ}",
    }


@pytest.mark.parametrize("name", CASES)
def test_a_faulty_feed_gives_the_right_stories_however_often_it_is_fetched(name, site, scrape):
    case = CASES[name]
    add_source(site.url("/feed"), full_text=False)

    for served, padding in [(case.get("after", name), b""), (name, b"\n"), (name, b"\n\n")]:
        site.serve("/feed", (FOLDER / served).read_bytes() + padding, content_type=case.get("content_type", ""))
        scrape()

    assert [describe(story) for story in Story.objects.order_by("-pk")] == case["stories"]
    source = Source.objects.get()
    assert (bool(source.last_error), source.url) == (case.get("error", False), site.url("/feed"))
