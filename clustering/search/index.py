"""Keeps the index in step with the stories. Only the clustering writer adds to it, so additions never compete."""

import logging
import zlib
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import Error, connection, transaction

from clustering.database.ids import among, id_list
from clustering.database.story_batches import batches_by_size
from clustering.engine.text.words import LONGEST_TEXT, split_terms
from clustering.search.backends import current_backend
from clustering.search.keys import allot_keys
from clustering.search.terms import EVERY_STORY, LANGUAGE_PREFIX, index_form, outlet_terms
from scraper.database.outages import is_outage
from scraper.models import Story

logger = logging.getLogger(__name__)

TABLES = ("search_entry", "search_language", "search_terms")
LONGEST_TITLE = 10_000
# Ranking reads this many characters of a story's first terms, and nothing else of it.
OPENING_LENGTH = 300
BATCH_SIZE = 1000


class Document(NamedTuple):
    """A story, with its title and text as the engine's terms joined by spaces."""

    story_id: int
    published: datetime
    language: str
    outlet: str
    title_terms: str
    text_terms: str


class _Layout(NamedTuple):
    """What the index stores of a story: its terms for matching, and the starts of its title and text for ranking."""

    terms: str
    title: str
    opening: str


class _EntryRow(NamedTuple):
    key: int
    story_id: int
    checksum: int
    language: str
    title: str
    opening: str


def document_of(story: Story) -> Document:
    title, text = (" ".join(split_terms(part[:LONGEST_TEXT], story.language)) for part in (story.title, story.text))
    return Document(story.pk, story.published, story.language, story.outlet, title, text)


def index_stories(documents: Sequence[Document]) -> None:
    """Adds new stories, and replaces those that are indexed already."""
    distinct = list({document.story_id: document for document in documents}.values())
    with transaction.atomic(savepoint=False):
        for start in range(0, len(distinct), BATCH_SIZE):
            batch = distinct[start : start + BATCH_SIZE]
            layouts = {document.story_id: _lay_out(document) for document in batch}
            _drop_entries(list(layouts), {story_id: layout.terms for story_id, layout in layouts.items()})
            _add_entries(batch, layouts)


def remove_stories(story_ids: Collection[int]) -> None:
    """Call this before deleting the stories: SQLite needs their words to free the space."""
    with transaction.atomic(savepoint=False):
        for batch in batches_by_size(story_ids, BATCH_SIZE):
            stories = Story.objects.filter(pk__in=batch)
            _drop_entries(batch, {story.pk: _lay_out(document_of(story)).terms for story in stories})


@transaction.atomic
def rebuild_index() -> None:
    """Indexes every clustered story afresh, as after a move to another database."""
    current_backend().clear()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search_entry")
        cursor.execute("DELETE FROM search_language")
    clustered = Story.objects.filter(memberships__main=True).order_by("pk")
    for batch in batches_by_size(clustered.values_list("pk", flat=True), BATCH_SIZE):
        _index_or_leave_out(list(Story.objects.filter(pk__in=among(batch)).order_by("pk")))


def _index_or_leave_out(stories: Sequence[Story]) -> None:
    """Halve a batch that fails until the story at fault is alone, so that it stops no upgrade and no restore."""
    try:
        with transaction.atomic():
            index_stories([document_of(story) for story in stories])
    except Error as error:
        if is_outage(error):
            raise
        if len(stories) == 1:
            logger.warning("Story %d is left out of the search index: %s", stories[0].pk, error)
            return
        _index_or_leave_out(stories[: len(stories) // 2])
        _index_or_leave_out(stories[len(stories) // 2 :])


def _lay_out(document: Document) -> _Layout:
    """The language's term goes between the title and the text, so that no phrase can match across the two."""
    title = index_form(document.title_terms[:LONGEST_TITLE])
    text = index_form(document.text_terms)
    language = LANGUAGE_PREFIX + document.language
    terms = " ".join((EVERY_STORY, *outlet_terms(document.outlet), title, language, text))
    return _Layout(terms=terms, title=_opening(title), opening=_opening(text))


def _opening(terms: str) -> str:
    """The first few terms, each whole and with a space on both sides, so that ranking can look for substrings."""
    return f" {terms[: terms.rfind(' ', 0, OPENING_LENGTH)] if len(terms) > OPENING_LENGTH else terms} "


def _add_entries(documents: Sequence[Document], layouts: Mapping[int, _Layout]) -> None:
    terms_by_key = {}
    rows = []
    for key, document in zip(allot_keys([document.published for document in documents]), documents, strict=True):
        layout = layouts[document.story_id]
        terms_by_key[key] = layout.terms
        rows.append(
            _EntryRow(
                key=key,
                story_id=document.story_id,
                checksum=_checksum(layout.terms),
                language=document.language,
                title=layout.title,
                opening=layout.opening,
            )
        )
    columns, placeholders = ", ".join(_EntryRow._fields), f"({','.join(['%s'] * len(_EntryRow._fields))})"
    languages = sorted({document.language for document in documents})
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO search_entry ({columns}) VALUES {','.join([placeholders] * len(rows))}",
            [value for row in rows for value in row],
        )
        cursor.execute(
            f"INSERT INTO search_language VALUES {','.join(['(%s)'] * len(languages))} ON CONFLICT DO NOTHING",
            languages,
        )
    current_backend().add(terms_by_key)


def _drop_entries(story_ids: Sequence[int], current_terms: Mapping[int, str]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT key, story_id, checksum FROM search_entry WHERE story_id IN ({id_list(story_ids)})")
        indexed_terms: dict[int, str | None] = {}
        for key, story_id, checksum in cursor.fetchall():
            terms = current_terms.get(story_id)
            indexed_terms[key] = terms if terms and _checksum(terms) == checksum else None
        if not indexed_terms:
            return
        freed = current_backend().remove(indexed_terms)
        cursor.execute(f"DELETE FROM search_entry WHERE key IN ({id_list(freed)})")
        # SQLite cannot remove terms that are no longer known. Their key stays taken, by an entry without a story, so
        # that no later story is found by them.
        cursor.execute(
            f"UPDATE search_entry SET story_id = NULL, title = '', opening = '' WHERE key IN ({id_list(indexed_terms)})"
        )


def _checksum(terms: str) -> int:
    return zlib.crc32(terms.encode())
