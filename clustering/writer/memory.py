"""The engine's memory, which is only a cache of the database."""

from collections.abc import Collection, Iterable
from itertools import batched, islice

import numpy as np
from django.conf import settings
from django.db.models import Q, QuerySet

from clustering.database.ids import among
from clustering.database.periods import Period, candidate_period, uncovered
from clustering.engine.detection.centroids import CENTROID
from clustering.engine.detection.detector import Detector
from clustering.engine.detection.pool import WINDOW_DAYS
from clustering.engine.scorer import shipped_scorer
from clustering.engine.text.frequencies import Frequencies
from clustering.models import Centroid, Change, Checkpoint, KeepApart, survivor_id_of
from clustering.topics.assignment import TopicAssigner

# The most clusters before a batch's time that its stories are compared with. Half as many may come after it.
MOST_CANDIDATES = 40_000
# A restart replays the changes since the last checkpoint, so they are kept short.
CHECKPOINT_BYTES = 24_000_000
CHECKPOINT_CHANGES = 2000
# Live batches interrupt an import. The clusters that the import needs stay in memory through this many of them.
_LIVE_BATCHES_KEPT = 20
_LOADED_AT_ONCE = 2000


class Memory:
    """Holds every cluster whose newest story falls in one of two periods: one for live news, and one for an import."""

    def __init__(self) -> None:
        self.detector = Detector(shipped_scorer(), settings.ORGANIZER_CLUSTER_CAP)
        self.topics = TopicAssigner()
        self.generation = -1
        self._periods: dict[bool, Period] = {}
        self._live_batches = 0
        self._counts_invalid = False
        self._checkpoint = self._logged_bytes = 0

    def catch_up(self, generation: int) -> None:
        """Apply the changes that other writers and corrections have stored since this memory was last current."""
        if generation == self.generation and not self._counts_invalid:
            return
        if generation < self.generation:  # A backup has been restored.
            self.generation = -1
        self._checkpoint = Checkpoint.objects.values_list("generation", flat=True).first() or 0
        if self.generation < self._checkpoint:
            self._periods = {}
            self.detector.pool.keep_only([])
        if self.generation < self._checkpoint or self._counts_invalid:
            saved = Checkpoint.objects.filter(generation=self._checkpoint).first()
            self.detector.frequencies = Frequencies(bytes(saved.counts) if saved else None)
            counted_to, self._logged_bytes, self._counts_invalid = self._checkpoint, 0, False
        else:
            counted_to = self.generation
        changed: set[int] = set()
        for change in Change.objects.filter(pk__gt=counted_to, pk__lte=generation).order_by("pk").iterator(4):
            self._logged_bytes += len(change.counted)
            if change.counted:
                self.detector.frequencies.replay(bytes(change.counted))
            if change.generation > self.generation:
                changed.update(change.clusters)
        self._reload(changed)
        self.detector.apart = _read_pairs_kept_apart()
        self.topics = TopicAssigner()
        self.generation = generation

    def focus(self, live: bool, first_day: float, last_day: float) -> None:
        """Load the candidates for a batch, and drop what is no longer needed."""
        period = candidate_period(Centroid.objects.all(), (first_day, last_day), WINDOW_DAYS, MOST_CANDIDATES)
        for start, end in uncovered(period, self._periods.values()):
            self._load(Centroid.objects.filter(last_day__range=(start, end)))
        self._periods[live] = period
        self._live_batches = self._live_batches + 1 if live else 0
        if self._live_batches > _LIVE_BATCHES_KEPT:
            self._periods.pop(False, None)
        self.detector.pool.keep_only(self._periods.values())
        self.detector.pool.focus(*period)

    def log_change(self, clusters: Iterable[int], counted: bytes) -> None:
        """Record a batch's changes for other writers to catch up on. Call this in the batch's transaction."""
        self.generation += 1
        self._logged_bytes += len(counted)
        if self._logged_bytes > CHECKPOINT_BYTES or self.generation - self._checkpoint > CHECKPOINT_CHANGES:
            Change.objects.all().delete()
            Checkpoint.objects.all().delete()
            Checkpoint.objects.create(generation=self.generation, counts=self.detector.frequencies.to_bytes())
            self._checkpoint, self._logged_bytes = self.generation, 0
        else:
            Change.objects.create(generation=self.generation, clusters=sorted(clusters), counted=counted)

    def forget_batch(self, clusters: Collection[int]) -> None:
        """Go back to what is stored, after the commit of a batch that touched these clusters has failed."""
        self._counts_invalid = True
        self._reload(clusters)

    def _reload(self, clusters: Collection[int]) -> None:
        self.detector.pool.remove(clusters)
        if self._periods:
            wanted = Q.create([("last_day__range", period) for period in self._periods.values()], Q.OR)
            ids = iter(clusters)
            while some := list(islice(ids, _LOADED_AT_ONCE)):
                self._load(Centroid.objects.filter(wanted, pk__in=some))

    def _load(self, centroids: QuerySet[Centroid]) -> None:
        for some in batched(centroids.values_list("pk", flat=True), _LOADED_AT_ONCE, strict=False):
            rows = Centroid.objects.filter(pk__in=among(some)).values_list("pk", "record", "fingerprints")
            if not rows:
                continue
            ids, records, fingerprints = zip(*rows, strict=True)
            self.detector.pool.put(ids, np.frombuffer(b"".join(records), dtype=CENTROID))
            self.detector.pool.fingerprints.update(zip(ids, map(bytes, fingerprints), strict=True))


def _read_pairs_kept_apart() -> set[frozenset[int]]:
    return set(map(frozenset, KeepApart.objects.values_list(survivor_id_of("cluster"), survivor_id_of("other"))))
