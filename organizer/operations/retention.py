"""Removes old events, a few at a time, so that everything else carries on."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from clustering.models import Cluster, Membership, WriterState
from clustering.search.compaction import compact_index
from organizer.operations.retention_exemptions import exempt_clusters, exempt_stories
from scraper.database.transactions import writing
from scraper.models import Story
from scraper.stories.removal import delete_stories

STORIES_AT_ONCE = 200
# A longer period would reach back past the calendar's start.
LONGEST_PERIOD_DAYS = 700_000


class Position(NamedTuple):
    """How far a pass has come through the clusters, which it takes oldest first."""

    last_published: datetime = datetime.min.replace(tzinfo=UTC)
    cluster_id: int = 0


_background_position = Position()


def cutoff_for(days: int) -> datetime:
    return timezone.now() - timedelta(days=min(days, LONGEST_PERIOD_DAYS))


def purge(cutoff: datetime) -> Iterator[int]:
    """Yields how many stories each step removed."""
    for cluster_ids, _ in _quiet_clusters(cutoff, Position()):
        yield _purge_clusters(cluster_ids, cutoff)
    for _ in compact_index(whatever_it_frees=True):
        yield 0


def count_expired(cutoff: datetime) -> int:
    return sum(len(_expired_stories(cluster_ids, cutoff)) for cluster_ids, _ in _quiet_clusters(cutoff, Position()))


def purge_for_a_while(cutoff: datetime, seconds: float) -> None:
    """Carries on where it left off, or old exempt clusters could use up all its time."""
    global _background_position
    ends = time.monotonic() + seconds
    for cluster_ids, reached in _quiet_clusters(cutoff, _background_position):
        _purge_clusters(cluster_ids, cutoff)
        _background_position = reached
        if time.monotonic() > ends:
            return
    _background_position = Position()


def compact_for_a_while(seconds: float) -> None:
    ends = time.monotonic() + seconds
    for _ in compact_index():
        if time.monotonic() > ends:
            return


def _quiet_clusters(cutoff: datetime, position: Position) -> Iterator[tuple[list[int], Position]]:
    quiet = Cluster.objects.live().filter(last_published__lt=cutoff).order_by("last_published", "pk")
    while True:
        passed = Q(last_published=position.last_published, pk__lte=position.cluster_id)
        ahead = quiet.filter(last_published__gte=position.last_published).exclude(passed)
        cluster_ids, stories = [], 0
        for published, pk, story_count in ahead.values_list("last_published", "pk", "story_count")[:STORIES_AT_ONCE]:
            if stories < STORIES_AT_ONCE:
                cluster_ids.append(pk)
                stories += story_count
                position = Position(published, pk)
        if not cluster_ids:
            return
        yield cluster_ids, position


def _purge_clusters(cluster_ids: list[int], cutoff: datetime) -> int:
    expired = _expired_stories(cluster_ids, cutoff)
    if not expired:
        return 0
    with writing():
        # Asked again under these locks, so that a star or a pin made just now is honoured.
        list(WriterState.objects.select_for_update())
        list(Cluster.objects.filter(pk__in=cluster_ids).select_for_update().values("pk"))
        list(Story.objects.filter(pk__in=expired).select_for_update().values("pk"))
        expired &= _expired_stories(cluster_ids, cutoff)
        return delete_stories(Story.objects.filter(pk__in=expired), for_good=True)


def _expired_stories(cluster_ids: list[int], cutoff: datetime) -> set[int]:
    """A story stays as long as any of its clusters is exempt, or has a story from within the period."""
    own = Membership.objects.filter(cluster__in=cluster_ids, main=True, published__lt=cutoff).values("story")
    memberships = list(Membership.objects.filter(story__in=own).values_list("story", "cluster"))
    story_ids, holders = {story for story, _ in memberships}, {cluster for _, cluster in memberships}
    recent = Cluster.objects.filter(pk__in=holders, last_published__gte=cutoff).values_list("pk", flat=True)
    staying = exempt_clusters(holders).union(recent)
    return story_ids - exempt_stories(story_ids) - {story for story, cluster in memberships if cluster in staying}
