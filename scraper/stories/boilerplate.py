"""Cuts from stored stories the text that their outlet repeats, so that it reaches no extract, term or search."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import batched
from typing import NamedTuple

import orjson
from django.db import connection
from django.db.models import QuerySet

from scraper.database.raw_sql import insert_rows
from scraper.database.transactions import writing
from scraper.models import Boilerplate, Story
from scraper.parsing.wording.repeated_text import FEWEST_CARRIERS, Cut, Report, restore, without_repeats
from scraper.stories.arrivals import queue_for_clustering

# The column to read beside a story's text, for `whole_text`.
CUTS = "boilerplate__cuts"
STORIES_AT_ONCE = 500
OTHER_STORIES_COMPARED = 60
# Longer texts are left as they are, which bounds the memory that one comparison takes.
LONGEST_TEXT = 100_000
UPDATE_TEXT = f"UPDATE {Story._meta.db_table} SET text = %s WHERE id = %s AND text = %s"
ON_CONFLICT_REPLACE = "ON CONFLICT (story_id) DO UPDATE SET cuts = excluded.cuts"


class StoredReport(NamedTuple):
    story_id: int
    published: datetime
    report: Report


def whole_text(text: str, cuts: str | None) -> str:
    """A story's text as it came, from its stored text and its `CUTS` column."""
    return restore(text, _read_cuts(text, cuts))


def cut_boilerplate(story_ids: Iterable[int | None], *, live: bool = True) -> None:
    """Compares these stories with each other and with their outlets' latest, and queues every one that changes."""
    by_outlet = defaultdict(list)
    for batch in batched(sorted(set(filter(None, story_ids))), STORIES_AT_ONCE, strict=False):
        for story_id, outlet in Story.objects.filter(pk__in=batch).values_list("pk", "outlet"):
            by_outlet[outlet].append(story_id)
    for outlet, ids in by_outlet.items():
        for batch in batched(ids, STORIES_AT_ONCE, strict=False):
            latest = Story.objects.filter(outlet=outlet).order_by("-pk").values_list("pk", flat=True)
            wanted = latest.exclude(pk__in=batch)[:OTHER_STORIES_COMPARED]
            if len(compared := {*batch, *wanted}) >= FEWEST_CARRIERS:
                _compare(set(batch), _read(Story.objects.filter(pk__in=compared)), live)


def _read(stories: QuerySet[Story]) -> list[StoredReport]:
    rows = stories.order_by("pk").values_list("pk", "published", "title", "text", CUTS).iterator(chunk_size=20)
    return [
        StoredReport(story_id, published, Report(title, text, _read_cuts(text, cuts)))
        for story_id, published, title, text, cuts in rows
        if len(text) <= LONGEST_TEXT
    ]


def _compare(new_ids: set[int], stories: list[StoredReport], live: bool) -> None:
    new = [story for story in stories if story.story_id in new_ids]
    others = [story for story in stories if story.story_id not in new_ids]
    results = without_repeats([story.report for story in new], [story.report for story in others])
    if changed := [(story, cut) for story, cut in zip(new + others, results, strict=True) if cut is not story.report]:
        _save(changed, live)


def _save(changed: list[tuple[StoredReport, Report]], live: bool) -> None:
    with writing(), connection.cursor() as cursor:
        saved = []
        for story, cut in changed:
            # A story that was edited or deleted since it was read is left alone.
            cursor.execute(UPDATE_TEXT, [cut.text, story.story_id, story.report.text])
            if cursor.rowcount:
                saved.append((story, cut))
        rows = [(story.story_id, orjson.dumps([_checksum(cut.text), *cut.cuts]).decode()) for story, cut in saved]
        insert_rows(Boilerplate, ("story_id", "cuts"), rows, ON_CONFLICT_REPLACE)
        queue_for_clustering([(story.story_id, story.published) for story, _ in saved], live=live)


def _read_cuts(text: str, stored: str | None) -> list[Cut]:
    """Cuts that were made in another text, since replaced by an edit or the full article, no longer apply."""
    if not stored:
        return []
    checksum, *cuts = orjson.loads(stored)
    return cuts if checksum == _checksum(text) else []


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
