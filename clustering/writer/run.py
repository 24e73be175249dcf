"""The two ways to run the writer: briefly, from a periodic task, or until every waiting story is done."""

# NumPy, SciPy and the word lists are loaded only when there is something to cluster.
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache

from django.utils import timezone

from clustering.engine.text.languages import unload_identifier
from clustering.writer.queue import has_work, ready_arrivals
from scraper.parsing.wording import language_check
lazy from clustering.writer.steps import Writer

# A worker gives up the lease after this long, so that an import, which is faster with its two processes, can take over.
RUN_SECONDS = 2.0
# A worker that has had nothing to do for this long gives back the language identifier's memory.
IDLE_SECONDS = 10.0
_SECONDS_BETWEEN_TRIES = 0.05
# Starting a helper process costs about as much as it saves on this many stories.
STORIES_WORTH_A_HELPER = 2000

# The text caches are shared by a process's writers, and are not safe for two threads.
_one_at_a_time = threading.Lock()
_last_run = 0.0


def cluster_briefly() -> None:
    """Cluster waiting stories for about `RUN_SECONDS` at most, unless another thread or process is doing so."""
    global _last_run
    if not has_work():
        if time.monotonic() - _last_run > IDLE_SECONDS:
            unload_identifier()
            language_check.unload_identifier()
        return
    if not _one_at_a_time.acquire(blocking=False):
        return
    try:
        writer, began, ends = _process_writer(), timezone.now(), time.monotonic() + RUN_SECONDS
        # Stories that arrive meanwhile wait for the next run. A stream of tiny batches would leave no time for
        # fetching.
        while writer.step() and has_work(ready_by=began) and time.monotonic() < ends:
            pass
        writer.release_lease()
    finally:
        _last_run = time.monotonic()
        _one_at_a_time.release()


def cluster_waiting(on_step: Callable[[], object] = lambda: None) -> None:
    """Return once no story is waiting, having clustered them or waited for whoever holds the lease."""
    if not has_work():
        return
    many = ready_arrivals()[STORIES_WORTH_A_HELPER:].exists()
    with _one_at_a_time, closing(Writer(use_helper=many)) as writer:
        try:
            while has_work():
                if not writer.step():
                    time.sleep(_SECONDS_BETWEEN_TRIES)
                on_step()
        finally:
            writer.release_lease()


@cache
def _process_writer() -> Writer:
    return Writer()
