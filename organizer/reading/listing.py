"""Chooses the clusters of a page from an ordered set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.contrib.auth.models import User

from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from organizer.reading.read_state import read_clusters
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.web.paging import PAGE_SIZE, in_growing_steps

CLUSTERS_A_TOPIC = 2


class Candidate(NamedTuple):
    """A cluster that belongs in a list. A muted one is counted, but takes no place on its page."""

    # Its place in the list when nothing is left out, which reading and muting do not change.
    position: int
    cluster: Cluster
    is_muted: bool


def walk_ids(cluster_ids: list[int], viewer: Viewer) -> Iterator[Candidate]:
    return walk(map(clusters_in_order, in_growing_steps(cluster_ids)), viewer)


def walk(steps: Iterable[list[Cluster]], viewer: Viewer, unread_by: User | None = None) -> Iterator[Candidate]:
    """The clusters in order, read only as far as the caller goes. `unread_by` leaves out those that user has read."""
    start = 0
    for step in steps:
        read = read_clusters(unread_by, [cluster.pk for cluster in step], viewer.mutes) if unread_by else set()
        visible = visible_clusters([cluster for cluster in step if cluster.pk not in read], viewer)
        for position, cluster in enumerate(step, start):
            if cluster.pk not in read and cluster.pk not in viewer.excluded:
                yield Candidate(position, cluster, is_muted=cluster.pk not in visible)
        start += len(step)


def in_pages(candidates: Iterable[Candidate]) -> Iterator[tuple[list[Candidate], int | None]]:
    """Each page, with the position at which the next begins. Only the last can be short of unmuted clusters."""
    page: list[Candidate] = []
    room = PAGE_SIZE
    for candidate in candidates:
        if not room and not candidate.is_muted:
            yield page, candidate.position
            page, room = [], PAGE_SIZE
        page.append(candidate)
        room -= not candidate.is_muted
    yield page, None


class TopicLimit:
    """Keeps one topic from filling the front page."""

    def __init__(self) -> None:
        # For each topic that has had a cluster left out so far, the last of its clusters that was let through.
        self.last_shown_ids: set[int] = set()

    def apply(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        # Muted clusters are limited separately, so that they do not use up their topic's places.
        shown: dict[tuple[int, bool], list[int]] = defaultdict(list)
        for candidate in candidates:
            ids = shown[candidate.cluster.topic_id, candidate.is_muted]
            if len(ids) < CLUSTERS_A_TOPIC:
                ids.append(candidate.cluster.pk)
                yield candidate
            else:
                self.last_shown_ids.add(ids[-1])
