"""The topics that the engine holds in memory, which is only a cache of the database."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from clustering.database.periods import Period, candidate_period, uncovered
from clustering.database.raw_sql import or_update
from clustering.engine.detection.centroids import CENTROID
from clustering.engine.detection.pool import Pool
from clustering.engine.topics import records
from clustering.engine.topics.grouper import WINDOW_DAYS
from clustering.models import Centroid, TopicCentroid
from scraper.database.raw_sql import insert_rows

# The most topics held from before a batch's time. Half as many may be held from after it. The limit applies separately
# to topics of one cluster and to running ones, so that the many of the first kind cannot crowd out the second.
MOST_CANDIDATES = 8000
_CLUSTERS_REBUILT_FROM = 24


class _CentroidRow(NamedTuple):
    topic_id: int
    running: bool
    last_day: float
    record: bytes


class TopicMemory:
    """Between batches this holds exactly the stored topics of its periods, so a restart cannot change the results."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._periods: dict[bool, list[Period]] = {False: [], True: []}

    def focus(self, first_day: float, last_day: float) -> None:
        """Load the topics that a batch of these days may join, and drop the others."""
        for running, held in self._periods.items():
            # A plain boolean filter compiles to "NOT running", for which SQLite would not use the index.
            stored = TopicCentroid.objects.filter(running__in=[running])
            period = candidate_period(stored, (first_day, last_day), WINDOW_DAYS, MOST_CANDIDATES)
            for gap in uncovered(held[0], [period]) if held else []:
                self._pool.remove(stored.filter(last_day__range=gap).values_list("pk", flat=True))
            for gap in uncovered(period, held):
                self._load(stored.filter(last_day__range=gap))
            self._periods[running] = [period]

    def recall(self, topic_ids: Collection[int]) -> None:
        """Load these topics too, however old they are. They stay until `release` is called."""
        if missing := [topic for topic in topic_ids if topic not in self._pool]:
            self._load(TopicCentroid.objects.filter(pk__in=missing))
            self.rebuild([topic for topic in missing if topic not in self._pool])

    def rebuild(self, topic_ids: Collection[int]) -> None:
        """Make these topics' records afresh from their newest clusters."""
        if not topic_ids:
            return
        age = Window(RowNumber(), partition_by="cluster__topic", order_by=("-last_day", "-pk"))
        newest = Centroid.objects.filter(cluster__topic__in=topic_ids).annotate(age=age)
        rows = newest.filter(age__lte=_CLUSTERS_REBUILT_FROM).order_by("cluster__topic", "pk")
        found = list(rows.values_list("cluster__topic", "cluster__topic__cluster_count", "cluster__language", "record"))
        if found:
            topics, counts, languages, packed = zip(*found, strict=True)
            distinct, firsts, groups = np.unique(topics, return_index=True, return_inverse=True)
            parts = records.from_clusters(np.frombuffer(b"".join(packed), dtype=CENTROID), languages)
            rebuilt = records.combine(parts, groups)
            rebuilt["size"] = np.maximum(np.array(counts)[firsts], 1)
            self._pool.put(distinct.tolist(), rebuilt)

    def save(self, topic_ids: Sequence[int]) -> None:
        topics = self._pool.get(topic_ids)
        sizes, days = topics["size"].tolist(), topics["last_day"].tolist()
        rows = [
            _CentroidRow(topic_id=pk, running=size > 1, last_day=day, record=bytes(record))
            for pk, size, day, record in zip(topic_ids, sizes, days, topics, strict=True)
        ]
        insert_rows(TopicCentroid, _CentroidRow._fields, rows, or_update("topic_id", _CentroidRow._fields))

    def release(self, topic_ids: Collection[int]) -> None:
        """Drop those of the topics that lie outside the periods being held."""
        held = [topic for topic in topic_ids if topic in self._pool]
        topics = self._pool.get(held)
        for topic, size, day in zip(held, topics["size"].tolist(), topics["last_day"].tolist(), strict=True):
            if not any(first <= day <= last for first, last in self._periods[size > 1]):
                self._pool.remove([topic])

    def _load(self, stored: QuerySet[TopicCentroid]) -> None:
        if rows := list(stored.values_list("pk", "record")):
            ids, packed = zip(*rows, strict=True)
            self._pool.put(ids, np.frombuffer(b"".join(packed), dtype=records.TOPIC))
