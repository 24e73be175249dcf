"""Stores the stories of imported files and API batches. Storing the same ones again adds nothing."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone

from scraper.database.raw_sql import insert_rows, stored_time
from scraper.database.transactions import writing
from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.parsing.languages import language_code
from scraper.parsing.typed_addresses import tidy_address
from scraper.parsing.urls import clean_link, page_of, site_of
from scraper.stories.arrivals import queue_for_clustering, settle_date
from scraper.stories.identity import digest, story_identity
from scraper.stories.tombstones import find_tombstones, matches_tombstone

STORIES_PER_TRANSACTION = 500


class StoryRow(NamedTuple):
    """The columns that an import writes."""

    identity: str
    imported_id: str
    outlet: str
    url: str
    language: str
    published: str
    first_seen: str
    title: str
    text: str
    canonical_url: str = ""
    author: str = ""
    has_full_text: bool = False


class Content(NamedTuple):
    title: str
    text: str


def store_imported(records: Iterable[StoryRecord], live: bool = False) -> list[int | None]:
    """Returns the story id of each record, in order, or None for one that was purged.

    A record that repeats an `id` with an edit updates its story.
    """
    story_ids: list[int | None] = []
    remaining = iter(records)
    while batch := list(islice(remaining, STORIES_PER_TRANSACTION)):
        batch = [
            record if not record.url or clean_link(record.url) else replace(record, url=_repair_address(record.url))
            for record in batch
        ]
        identities = [_identity(record) for record in batch]
        with writing():
            story_ids += _store_batch(batch, identities, live)
    return story_ids


def _repair_address(typed: str) -> str:
    try:
        return clean_link(tidy_address(typed))
    except ValidationError:
        return ""


def _identity(record: StoryRecord) -> str:
    if record.id:
        return digest("id", record.id, record.source, page_of(record.url) if record.url else "")
    return story_identity(record.url, record.source, record.title, record.text, record.published)


def _store_batch(records: list[StoryRecord], identities: list[str], live: bool) -> list[int | None]:
    stored, tombstones = _read_contents(identities), find_tombstones(identities)
    latest: dict[str, StoryRecord] = {}
    for position, record in enumerate(records):
        earlier = latest.get(identities[position]) or stored.get(identities[position])
        tombstone = tombstones.get(identities[position])
        is_same = _is_same_story(record, earlier) if earlier else not tombstone or matches_tombstone(record, tombstone)
        if not is_same:
            identities[position] = digest(identities[position], record.title, record.text)
        latest[identities[position]] = record
    known = _read_ids(latest)
    unwanted = known.keys() | find_tombstones(latest).keys()

    now = timezone.now()
    new = {identity: record for identity, record in latest.items() if identity not in unwanted}
    dates = {identity: settle_date(new[identity].published, now, order) for order, identity in enumerate(new)}
    _insert(new, dates, now)
    story_ids = known | _read_ids(new)
    queue_for_clustering([(story_ids[identity], published) for identity, published in dates.items()], live=live)

    for identity, record in latest.items():
        if record.id and identity in stored and stored[identity] != (record.title, record.text):
            edited = Story.objects.filter(identity=identity)
            edited.update(title=record.title, text=record.text)
            queue_for_clustering(edited.values_list("pk", "published"), live=live)
    return [story_ids.get(identity) for identity in identities]


def _is_same_story(record: StoryRecord, earlier: StoryRecord | Content) -> bool:
    """An equal identity is not enough: two files may use the same ids, and two items may share a link and title."""
    if record.text == earlier.text and (record.text or record.title == earlier.title):
        return True
    if not record.id:
        return False
    lengthened = earlier.text and record.text.startswith(earlier.text)
    return bool(record.url or lengthened or (record.title and record.title == earlier.title))


def _read_contents(identities: Iterable[str]) -> dict[str, Content]:
    rows = Story.objects.filter(identity__in=list(identities)).values_list("identity", "title", "text")
    return {identity: Content(title, text) for identity, title, text in rows}


def _read_ids(identities: Iterable[str]) -> dict[str, int]:
    return dict(Story.objects.filter(identity__in=list(identities)).values_list("identity", "pk"))


def _insert(records: dict[str, StoryRecord], dates: dict[str, datetime], now: datetime) -> None:
    first_seen = stored_time(now)
    rows = [
        StoryRow(
            identity=identity,
            imported_id=record.id,
            outlet=(record.source or (record.url and site_of(record.url)))[:200],
            url=record.url,
            language=language_code(record.language),
            published=stored_time(dates[identity]),
            first_seen=first_seen,
            title=record.title,
            text=record.text,
        )
        for identity, record in records.items()
    ]
    insert_rows(Story, StoryRow._fields, rows)
