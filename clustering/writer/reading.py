"""Reads stories for the engine, and has the next batch prepared in a helper process while this one is clustered."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from clustering.database.ids import among
from clustering.engine.preparation import Prepared, prepare, start_helper
from clustering.engine.text.analysis import Article
from clustering.engine.text.words import LONGEST_TEXT
from clustering.models import Cluster
from clustering.writer.lease import ConcurrentChangeError
from clustering.writer.queue import Batch, day_of
from scraper.models import Story

_RECENT_CLUSTERS = 200


class Stories(NamedTuple):
    articles: list[Article]
    published: list[datetime]


def read_stories(story_ids: Sequence[int]) -> Stories:
    rows = Story.objects.filter(pk__in=among(story_ids)).values_list(
        "pk", "title", "text", "outlet", "language", "published"
    )
    found = {
        pk: (Article(pk, title[:LONGEST_TEXT], text[:LONGEST_TEXT], outlet, language, day_of(published)), published)
        for pk, title, text, outlet, language, published in rows.iterator(chunk_size=50)
    }
    if len(found) < len(story_ids):
        raise ConcurrentChangeError
    return Stories([found[pk][0] for pk in story_ids], [found[pk][1] for pk in story_ids])


class BatchReader:
    def __init__(self, use_helper: bool) -> None:
        # A forked child would share the database connection.
        self._helper = (
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), start_helper) if use_helper else None
        )
        if self._helper:
            # This trivial task makes the helper start up while this process prepares the first batch.
            self._helper.submit(int)
        self._ahead: tuple[Batch, Stories, Future[Prepared]] | None = None

    def read(self, batch: Batch) -> tuple[Stories, Prepared]:
        if self._ahead and self._ahead[0] == batch:
            _, stories, preparing = self._ahead
            # If the helper was killed, this process does all the work.
            with suppress(BrokenExecutor):
                return stories, preparing.result()
        stories = _read_batch(batch)
        return stories, prepare(stories.articles, _usual_languages(stories))

    def read_ahead(self, batch: Batch) -> None:
        if self._helper and not batch.live:
            stories = _read_batch(batch)
            with suppress(BrokenExecutor):
                self._ahead = batch, stories, self._helper.submit(prepare, stories.articles, _usual_languages(stories))

    def close(self) -> None:
        if self._helper:
            self._helper.shutdown(cancel_futures=True)


def _read_batch(batch: Batch) -> Stories:
    return read_stories([arrival.story_id for arrival in batch.arrivals])


def _usual_languages(stories: Stories) -> list[str]:
    """The languages of recent clusters, which help to identify that of a story that states none."""
    if all(article.language for article in stories.articles):
        return []
    return list(Cluster.objects.order_by("-pk").values_list("language", flat=True)[:_RECENT_CLUSTERS])
