"""One step of the writer: catch up, work out a batch, commit it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from django.db import transaction
from django.db.models import Max

from clustering.changes import writer_state
from clustering.engine.detection.outcome import Outcome
from clustering.engine.preparation import Prepared
from clustering.models import Cluster
from clustering.search.index import Document, index_stories
from clustering.summaries import refresh_summaries
from clustering.writer.clusters import save_clusters
from clustering.writer.faults import StoryError, blaming_stories, check_engine
from clustering.writer.headlines import ClusterHeadline
from clustering.writer.lease import (
    ConcurrentChangeError,
    advance_generation,
    excluding_changes,
    hold_generation,
    release_lease,
    take_lease,
)
from clustering.writer.memberships import save_memberships
from clustering.writer.memory import Memory
from clustering.writer.queue import Batch, check_waiting, finish_arrivals, next_batches, set_aside
from clustering.writer.reading import BatchReader, Stories
from clustering.writer.reviews import review_grown
from clustering.writer.revisions import plan_revisions, rebuild_centroids
from clustering.writer.stored_format import adopt_format
from clustering.writer.upkeep import has_many_stale, rebuild_stale
from scraper.models import Story

logger = logging.getLogger(__name__)


class Writer:
    def __init__(self, use_helper: bool = False) -> None:
        self._name = uuid4().hex
        self._memory = Memory()
        self._reader = BatchReader(use_helper)
        self._engine_thread = ThreadPoolExecutor(1) if use_helper else None
        self._was_interrupted = False

    def step(self) -> bool:
        """Do one batch. False means that there was none, or that another writer has the lease."""
        if not take_lease(self._name):
            return False
        adopt_format()
        try:
            if batches := [] if has_many_stale() else next_batches():
                self._cluster_or_set_aside(*batches)
                return True
            with self._turn():
                return rebuild_stale(self._memory, self._catch_up())
        except ConcurrentChangeError:
            self._memory, self._was_interrupted = Memory(), True
            return True
        except BaseException:
            self._memory = Memory()
            raise

    def release_lease(self) -> None:
        release_lease(self._name)

    def close(self) -> None:
        self._reader.close()
        if self._engine_thread:
            self._engine_thread.shutdown()

    def _catch_up(self) -> int:
        """Bring the memory up to date, and return the highest cluster id that has ever been used."""
        state = writer_state()
        self._memory.catch_up(state.generation)
        return max(state.last_cluster_id, Cluster.objects.aggregate(last=Max("pk"))["last"] or 0)

    @contextmanager
    def _turn(self) -> Iterator[bool]:
        """Others may usually change clusters while the writer works, and its work is then lost.

        After such a loss they wait for one turn, so that no stream of corrections can stop the writer. Gives
        whether they wait.
        """
        if not self._was_interrupted:
            yield False
            return
        self._was_interrupted = False
        with excluding_changes():
            yield True

    def _cluster_or_set_aside(self, batch: Batch, following: Batch | None = None) -> None:
        """Halve a batch that fails until the story at fault is alone, so that it holds up no other."""
        try:
            self._read_and_cluster(batch, following)
        except StoryError as failure:
            self._memory = Memory()
            check_engine()
            if len(batch.arrivals) == 1:
                logger.exception("Story %d could not be clustered, and is set aside", batch.arrivals[0].story_id)
                set_aside(batch.arrivals[0], str(failure))
                return
            middle = len(batch.arrivals) // 2
            for half in (batch.arrivals[:middle], batch.arrivals[middle:]):
                self._cluster_or_set_aside(Batch(batch.live, half))

    def _read_and_cluster(self, batch: Batch, following: Batch | None) -> None:
        # This is the slow part, and needs no clusters, so nobody is made to wait for it.
        with blaming_stories():
            stories, prepared = self._reader.read(batch)
        with self._turn() as is_alone:
            last_cluster_id = self._catch_up()
            rebuild_stale(self._memory, last_cluster_id)
            generation = self._memory.generation
            check_waiting(batch.arrivals)
            try:
                with blaming_stories():
                    outcome = self._cluster(batch, stories, prepared, last_cluster_id, following)
            except StoryError as error:
                # Stories and clusters that change under a batch can make it fail in any way.
                if not is_alone and generation < writer_state().generation:
                    raise ConcurrentChangeError from error
                raise
            if batch.live:
                review_grown(self._memory, outcome, last_cluster_id + len(outcome.opened))

    def _cluster(
        self, batch: Batch, stories: Stories, prepared: Prepared, last_cluster_id: int, following: Batch | None
    ) -> Outcome:
        """Place a batch, and return what was stored of it."""
        memory = self._memory
        story_ids = [article.id for article in stories.articles]
        days = [article.day for article in stories.articles]
        memory.focus(batch.live, min(days), max(days))

        revisions = plan_revisions(story_ids)
        rebuild_centroids(memory.detector, revisions.sources)
        analysis = prepared.analysis.without(revisions.staying)
        placing = self._start(partial(memory.detector.place, analysis, last_cluster_id + 1, list(revisions.sources)))
        if following:
            self._reader.read_ahead(following)
        _index(stories, prepared, memory.generation)
        outcome = placing()
        touched = outcome.touched

        try:
            with transaction.atomic():
                advance_generation(memory.generation, last_cluster_id + len(outcome.opened))
                # The scraper locks stories before arrivals. Keeping to the same order avoids a deadlock.
                _fill_languages(stories, prepared)
                finish_arrivals(batch.arrivals)
                joined = save_memberships(outcome, stories, revisions.cluster_of)
                save_clusters(memory, outcome, _headlines_by_story(stories, prepared), joined)
                refresh_summaries(set(revisions.cluster_of.values()).difference(touched))
                memory.log_change(touched, outcome.counted)
        except ConcurrentChangeError:
            self._was_interrupted = True
            memory.forget_batch(touched)
            return Outcome()
        return outcome

    def _start(self, place: Callable[[], Outcome]) -> Callable[[], Outcome]:
        """Begin placing a batch, and return a function that gives the outcome.

        NumPy and the database both release Python's lock, so a large import places in a thread while it indexes.
        """
        return self._engine_thread.submit(place).result if self._engine_thread else place


def _fill_languages(stories: Stories, prepared: Prepared) -> None:
    """Store the language that was identified for each story that had none."""
    identified = defaultdict(list)
    for article, language in zip(stories.articles, prepared.languages, strict=True):
        if not article.language:
            identified[language].append(article.id)
    for language, story_ids in identified.items():
        Story.objects.filter(pk__in=story_ids, language="").update(language=language)


def _headlines_by_story(stories: Stories, prepared: Prepared) -> dict[int, ClusterHeadline]:
    return {
        article.id: ClusterHeadline.of(presentation, article.outlet, language)
        for article, presentation, language in zip(
            stories.articles, prepared.presentations, prepared.languages, strict=True
        )
    }


def _index(stories: Stories, prepared: Prepared, generation: int) -> None:
    """Add the stories to the search index, which can be done before they have clusters.

    Search skips them until then.
    """
    documents = [
        Document(
            story_id=article.id,
            published=published,
            language=language,
            outlet=article.outlet,
            title_terms=title_terms,
            text_terms=text_terms,
        )
        for article, published, language, (title_terms, text_terms) in zip(
            stories.articles, stories.published, prepared.languages, prepared.search_terms, strict=True
        )
    ]
    with transaction.atomic():
        # If the generation has moved on, some of the stories may be deleted, and the batch will be done again anyway.
        if hold_generation(generation):
            index_stories(documents)
