"""Stale clusters that need no rebuilding, because a correction left their stories alone or has been undone.

A rebuild could change their headlines, which depend on the order in which the stories arrived.
"""

from collections.abc import Collection

import numpy as np
from django.db import transaction

from clustering.engine.detection.centroids import CENTROID
from clustering.engine.text.fingerprints import FINGERPRINT
from clustering.models import Centroid, Cluster, StaleCluster, TopicCentroid
from clustering.writer.lease import advance_generation
from clustering.writer.memory import Memory
from clustering.writer.revisions import read_originals


def release_intact(memory: Memory, stale: Collection[int], last_cluster_id: int) -> set[int]:
    """Take the intact ones off the queue, and rebuild only their topics' missing records. Returns their ids."""
    intact = _intact_among(stale)
    if not intact:
        return set()
    with transaction.atomic():
        advance_generation(memory.generation, last_cluster_id)
        StaleCluster.objects.filter(pk__in=intact).delete()
        topics = set(Cluster.objects.filter(pk__in=intact).values_list("topic", flat=True))
        recorded = TopicCentroid.objects.filter(pk__in=topics).values_list("pk", flat=True)
        memory.topics.rebuild(topics.difference(recorded))
        memory.log_change([], b"")
    return set(intact)


def _intact_among(cluster_ids: Collection[int]) -> list[int]:
    """Those whose centroid and headline come from exactly the stories that they hold."""
    originals = read_originals(cluster_ids)
    stored = Centroid.objects.filter(pk__in=originals)
    return [
        pk
        for pk, record, prints, central in stored.values_list("pk", "record", "fingerprints", "cluster__headline_story")
        if set(np.frombuffer(prints, FINGERPRINT)["story"].tolist()) == set(originals[pk])
        and np.frombuffer(record, CENTROID)["headline_story"].item() == central
    ]
