"""How anything but the engine changes clusters: corrections, undo, retention, the deletion of stories.

    with changing_clusters() as changed:
        ...  # edit Membership, Cluster, KeepTogether and KeepApart rows
        changed.update([one_cluster_id, another])

Counts, dates and rank are right when the block ends. The writer then rebuilds the centroids, terms and headlines.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from clustering.models import Centroid, Change, Cluster, StaleCluster, WriterState
from clustering.summaries import refresh_summaries
from clustering.topics.summaries import refresh_topics


def writer_state() -> WriterState:
    # The first generation comes from the clock. If the database is replaced under a running writer, the new one then
    # cannot repeat a generation that the writer takes to be current.
    return WriterState.objects.get_or_create(pk=1, defaults={"generation": time.time_ns() // 1000})[0]


@contextmanager
def changing_clusters() -> Iterator[set[int]]:
    """A transaction during which nobody else can change clusters. Add the id of each cluster that you change to the
    set.

    A cluster that is left with no stories is deleted, unless it has been merged into another.
    """
    with transaction.atomic():
        writer_state()
        WriterState.objects.update(generation=F("generation") + 1)
        changed: set[int] = set()
        yield changed
        _mark_stale(changed)
        Change.objects.create(generation=writer_state().generation, clusters=sorted(changed))


def _mark_stale(cluster_ids: Collection[int]) -> None:
    """Delete the emptied clusters, refresh the summaries of the rest, and queue those for the writer to rebuild."""
    live = Cluster.objects.live().filter(pk__in=cluster_ids)
    topic_ids = set(Cluster.objects.filter(pk__in=cluster_ids).values_list("topic_id", flat=True))
    empty = list(live.filter(memberships=None).values_list("pk", flat=True))
    # An absorbed cluster protects its survivor from deletion, so the absorbed ones go first.
    Cluster.objects.with_absorbed(empty).exclude(pk__in=empty).delete()
    Cluster.objects.filter(pk__in=empty).delete()
    remaining = list(live.values_list("pk", flat=True))
    Centroid.objects.filter(cluster__in=set(cluster_ids).difference(remaining)).delete()
    refresh_summaries(remaining)
    refresh_topics(topic_ids)
    StaleCluster.objects.bulk_create([StaleCluster(cluster_id=pk) for pk in remaining], ignore_conflicts=True)
