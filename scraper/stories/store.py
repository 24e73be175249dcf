"""Stores the stories of imported files and API batches. Storing the same ones again adds nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import batched, chain
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone

from scraper.database.raw_sql import insert_rows, stored_time
from scraper.database.transactions import writing
from scraper.models import Story, Tombstone
from scraper.parsing.items import StoryRecord
from scraper.parsing.languages import language_code
from scraper.parsing.link_aliases import without_amp
from scraper.parsing.typed_addresses import tidy_address
from scraper.parsing.urls import clean_link, page_of, site_of
from scraper.stories.arrivals import queue_for_clustering, settle_date, stated_date
from scraper.stories.boilerplate import CUTS, cut_boilerplate, whole_text
from scraper.stories.identity import digest, moment_key, story_identity
from scraper.stories.own_exports import find_exported
from scraper.stories.reused_ids import Version, is_edit, is_repeat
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


class Stored(NamedTuple):
    """What became of one record. A record whose story was purged has no id."""

    story_id: int | None
    edited: bool


def store_imported(records: Iterable[StoryRecord], live: bool = False) -> list[int | None]:
    """Returns the story id of each record, in order, or None for one that was purged."""
    return [stored.story_id for stored in store_records(records, live)]


def store_records(records: Iterable[StoryRecord], live: bool = False) -> list[Stored]:
    """A record that repeats an `id` updates its story if it is clearly an edit, and is another story otherwise."""
    results: list[Stored] = []
    for batch in batched(map(_with_valid_address, records), STORIES_PER_TRANSACTION, strict=False):
        exported = find_exported(batch)
        others = [record for position, record in enumerate(batch) if position not in exported]
        identities = [_identity(record, without_amp(clean_link(record.url))) for record in others]
        with writing():
            stored = iter(_store_batch(others, _prefer_stored(others, identities), live))
        results += [Stored(exported[each], False) if each in exported else next(stored) for each in range(len(batch))]
    cut_boilerplate((result.story_id for result in results), live=live)
    return results


def _with_valid_address(record: StoryRecord) -> StoryRecord:
    return record if not record.url or clean_link(record.url) else replace(record, url=_repair_address(record.url))


def _repair_address(typed: str) -> str:
    try:
        return clean_link(tidy_address(typed))
    except ValidationError:
        return ""


def _identity(record: StoryRecord, url: str) -> str:
    if record.id:
        return digest("id", record.id, record.source, page_of(url) if url else "")
    return story_identity(url, record.source, record.title, record.text, record.published)


def _prefer_stored(records: Sequence[StoryRecord], identities: list[str]) -> list[str]:
    alternatives = list(map(_other_identities, records))
    if not (others := set(chain(*alternatives))):
        return identities
    known = _read_ids(others).keys() | find_tombstones(others).keys()
    return [
        next(filter(known.__contains__, each), identity)
        for each, identity in zip(alternatives, identities, strict=True)
    ]


def _other_identities(record: StoryRecord) -> list[str]:
    """A story may be stored under its link as it was written, or without the outlet that an export fills in."""
    if not record.url:
        return []
    url = without_amp(clean_link(record.url))
    others = [_identity(record, record.url)] if url != record.url else []
    if record.id and record.source == site_of(record.url):
        others.append(_identity(replace(record, source=""), url))
    return others


def _spare_identities(record: StoryRecord, identity: str) -> list[str]:
    """For a record whose identity another story has. The first stays the same through most edits."""
    moment = moment_key(record.published)
    return [
        digest(identity, moment or record.title),
        digest(identity, record.title, record.text),
        digest(identity, record.title, record.text, moment),
    ]


def _store_batch(records: Sequence[StoryRecord], identities: list[str], live: bool) -> list[Stored]:
    stored, tombstones = _read_versions(identities), find_tombstones(identities)
    taken = stored.keys() | tombstones.keys() | {key for key, count in Counter(identities).items() if count > 1}
    spares = [
        _spare_identities(record, identity) if identity in taken else []
        for record, identity in zip(records, identities, strict=True)
    ]
    if any(spares):
        stored |= _read_versions(chain(*spares))
        tombstones |= find_tombstones(chain(*spares))

    versions, latest = dict(stored), {}
    for position, record in enumerate(records):
        identity = _choose_identity(record, [identities[position], *spares[position]], versions, tombstones)
        identities[position] = identity
        if identity in stored or identity not in tombstones:
            versions[identity] = _updated(versions.get(identity), record)
            latest[identity] = record

    now = timezone.now()
    new = {key: replace(record, **versions[key]._asdict()) for key, record in latest.items() if key not in stored}
    dates = {identity: settle_date(new[identity].published, now, order) for order, identity in enumerate(new)}
    _insert(new, dates, now)
    story_ids = _read_ids(latest)
    queue_for_clustering([(story_ids[identity], published) for identity, published in dates.items()], live=live)
    edited = {key for key in latest if key in stored and _edit(story_ids[key], stored[key], versions[key], live)}
    return [Stored(story_ids.get(identity), identity in edited) for identity in identities]


def _choose_identity(
    record: StoryRecord, candidates: list[str], versions: dict[str, Version], tombstones: dict[str, Tombstone]
) -> str:
    """That of the story which the record repeats or edits, or else the first that is free."""
    version = Version(record.title, record.text, record.published)
    known = [identity for identity in candidates if identity in versions]
    purged = [identity for identity in candidates if identity in tombstones and identity not in versions]
    choices = chain(
        (identity for identity in known if is_repeat(version, versions[identity])),
        (identity for identity in purged if matches_tombstone(record, tombstones[identity])),
        (identity for identity in known if record.id and is_edit(version, versions[identity], record.url)),
        (identity for identity in candidates if identity not in known and identity not in purged),
    )
    return next(choices, candidates[-1])


def _updated(earlier: Version | None, record: StoryRecord) -> Version:
    """An edit erases nothing, and dates only a story that had no date."""
    title, text, published = earlier or ("", "", None)
    return Version(record.title or title, record.text or text, published or record.published)


def _edit(story_id: int, before: Version, after: Version, live: bool) -> bool:
    """Returns whether the story changed."""
    if after == before:
        return False
    story = Story.objects.filter(pk=story_id)
    changed = 0
    if after.published and after.published != before.published:
        # An export gives an undated story's time of arrival, to the second.
        later = story.filter(published__gte=after.published + timedelta(seconds=1))
        changed += later.update(published=after.published)
    if (after.title, after.text) != (before.title, before.text):
        changed += story.update(title=after.title, text=after.text)
    if changed:
        queue_for_clustering(story.values_list("pk", "published"), live=live)
    return bool(changed)


def _read_versions(identities: Iterable[str]) -> dict[str, Version]:
    stories = Story.objects.filter(identity__in=list(identities))
    rows = stories.values_list("identity", "title", "text", CUTS, "published", "first_seen")
    return {
        identity: Version(title, whole_text(text, cuts), stated_date(*dates))
        for identity, title, text, cuts, *dates in rows
    }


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
