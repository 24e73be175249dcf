"""Tells which event each posted story joined. It waits for the worker, so no web process loads the engine."""

import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from django.contrib.auth.models import User
from django.utils import timezone
from pydantic import BaseModel, Field

from clustering.models import Membership, parent_topic_of
from organizer.models import PostedBatch
from organizer.reading.schemas import PARENT_TOPIC
from scraper.models import Arrival, Story

BATCHES_KEPT = timedelta(days=7)
SECONDS_BETWEEN_LOOKS = 0.05

# Half of the web server's threads, so that pages are served however far clustering is behind.
_waiting_threads = threading.BoundedSemaphore(4)


class Detection(BaseModel):
    """Where one story is now."""

    id: int | None = Field(default=None, description="The stored story's.")
    imported_id: str | None = Field(default=None, description="The `id` that it was posted with.")
    state: Literal["clustered", "pending", "failed", "deleted"]
    cluster: int | None = None
    score: float | None = Field(
        default=None, description="From 0 to 1: how surely it joined. Null if it opened the cluster."
    )
    new_event: bool | None = Field(default=None, description="Whether it opened a cluster on an event not seen before.")
    topic: int | None = None
    parent_topic: int | None = Field(default=None, description=PARENT_TOPIC)
    reprint_of: int | None = None
    error: str | None = Field(default=None, description="Why it could not be clustered.")


def wait_until_clustered(story_ids: Sequence[int | None], seconds: float) -> None:
    if not _waiting_threads.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        waiting = Arrival.objects.filter(pk__in=list(filter(None, story_ids)), error="")
        while waiting.exists() and time.monotonic() < deadline:
            time.sleep(SECONDS_BETWEEN_LOOKS)
    finally:
        _waiting_threads.release()


def read_detections(story_ids: Sequence[int | None]) -> list[Detection]:
    stored = list(filter(None, story_ids))
    # Arrivals first: a story that is clustered between the queries then counts as pending, not as lost.
    errors = dict(Arrival.objects.filter(pk__in=stored).values_list("pk", "error"))
    names = dict(Story.objects.filter(pk__in=stored).values_list("pk", "imported_id"))
    memberships = Membership.objects.filter(story__in=names, main=True).annotate(top=parent_topic_of("cluster__topic"))
    rows = memberships.values_list(
        "story_id",
        "top",
        "cluster_id",
        "score",
        "reprint_of_id",
        "cluster__topic_id",
        "cluster__continues_id",
        named=True,
    )
    places = {place.story_id: place for place in rows}
    detections = []
    for story_id in story_ids:
        if story_id is None or story_id not in names:
            detections.append(Detection(state="deleted"))
            continue
        detection = Detection(id=story_id, imported_id=names[story_id] or None, state="pending")
        if error := errors.get(story_id):
            detection.state, detection.error = "failed", error
        elif story_id not in errors and (place := places.get(story_id)):
            detection.state, detection.cluster, detection.score = "clustered", place.cluster_id, place.score
            detection.topic, detection.reprint_of = place.cluster__topic_id, place.reprint_of_id
            detection.parent_topic = place.top
            # The overflow of a full cluster is a new cluster, but the same event.
            detection.new_event = place.score is None and place.cluster__continues_id is None
        detections.append(detection)
    return detections


def remember_batch(sender: User, story_ids: Sequence[int | None]) -> PostedBatch:
    PostedBatch.objects.filter(posted_at__lt=timezone.now() - BATCHES_KEPT).only("pk").delete()
    return PostedBatch.objects.create(sender=sender, story_ids=story_ids)
