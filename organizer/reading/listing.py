"""Chooses the clusters of a page from an ordered set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.models import Cluster
from organizer.reading.read_state import read_states
from organizer.web.paging import in_growing_steps

CLUSTERS_A_TOPIC = 2


def walk(clusters: QuerySet[Cluster] | list[Cluster], unread_by: User | None = None) -> Iterator[Cluster]:
    """The clusters in order, read only as far as the caller goes. `unread_by` leaves out those that user has read."""
    for step in in_growing_steps(clusters):
        states = read_states(unread_by, [cluster.pk for cluster in step]) if unread_by else {}
        yield from (cluster for cluster in step if cluster.pk not in states or states[cluster.pk].new_stories)


class TopicLimit:
    """Keeps one topic from filling the front page."""

    def __init__(self) -> None:
        # For each topic that has had a cluster left out so far, the last of its clusters that was let through.
        self.last_shown_ids: set[int] = set()

    def apply(self, clusters: Iterable[Cluster]) -> Iterator[Cluster]:
        shown: dict[int, list[int]] = defaultdict(list)
        for cluster in clusters:
            ids = shown[cluster.topic_id]
            if len(ids) < CLUSTERS_A_TOPIC:
                ids.append(cluster.pk)
                yield cluster
            else:
                self.last_shown_ids.add(ids[-1])
