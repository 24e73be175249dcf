"""The work that waits for the writer. Nothing here is slow to import, since an idle worker asks every second."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from clustering.database.ids import among
from clustering.database.story_batches import batches_by_size
from clustering.engine.batches import BATCH_SIZE, batch_length
from clustering.models import StaleCluster
from clustering.writer.lease import ConcurrentChangeError
from scraper.models import Arrival

SECONDS_IN_DAY = 86400


class Waiting(NamedTuple):
    story_id: int
    revision: int
    published: datetime


class Batch(NamedTuple):
    live: bool
    arrivals: list[Waiting]


def day_of(moment: datetime) -> float:
    return moment.timestamp() / SECONDS_IN_DAY


def ready_arrivals(ready_by: datetime | None = None) -> QuerySet[Arrival]:
    return Arrival.objects.filter(error="", ready_at__lte=ready_by or timezone.now())


def has_work(ready_by: datetime | None = None) -> bool:
    return ready_arrivals(ready_by).exists() or StaleCluster.objects.exists()


def next_batches() -> list[Batch]:
    """The batch to do now, and the one after it if there is one. Live stories go ahead of an archive."""
    for live in (True, False):
        # A plain boolean filter compiles to "NOT live", for which SQLite would not use the index.
        rows = ready_arrivals().filter(live__in=[live]).order_by("published", "story_id")
        waiting = list(map(Waiting._make, rows.values_list(*Waiting._fields)[: 2 * BATCH_SIZE]))
        batches: list[Batch] = []
        while waiting and len(batches) < 2:
            length = batch_length([day_of(arrival.published) for arrival in waiting[:BATCH_SIZE]])
            length = len(next(batches_by_size((arrival.story_id for arrival in waiting[:length]), length)))
            batches.append(Batch(live, waiting[:length]))
            waiting = waiting[length:]
        if batches:
            return batches
    return []


def check_waiting(arrivals: Sequence[Waiting]) -> None:
    """Raises if a story has been deleted, or clustered by another writer, since the batch was chosen."""
    if Arrival.objects.filter(pk__in=among(arrival.story_id for arrival in arrivals)).count() < len(arrivals):
        raise ConcurrentChangeError


def finish_arrivals(arrivals: Sequence[Waiting]) -> None:
    """Take a batch's stories off the queue. One that was edited meanwhile stays on it, to be clustered again.

    Raises if a story was deleted meanwhile, since the batch's results then cannot be stored.
    """
    by_revision = defaultdict(list)
    for arrival in arrivals:
        by_revision[arrival.revision].append(arrival.story_id)
    finished = sum(
        Arrival.objects.filter(pk__in=among(ids), revision=revision).delete()[0]
        for revision, ids in by_revision.items()
    )
    if finished < len(arrivals):
        changed = Arrival.objects.filter(pk__in=[arrival.story_id for arrival in arrivals]).count()
        if finished + changed < len(arrivals):
            raise ConcurrentChangeError


def set_aside(arrival: Waiting, reason: str) -> None:
    """Record why a story failed, which keeps it out of later batches.

    One that has been edited since is left waiting.
    """
    unchanged = Arrival.objects.filter(pk=arrival.story_id, revision=arrival.revision)
    unchanged.update(error=reason.encode(errors="replace").decode().replace("\0", "")[:500])
