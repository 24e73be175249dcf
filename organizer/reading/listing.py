"""Reads a page of rows from an ordered set of clusters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.models import Cluster
from organizer.reading.read_state import read_states
from organizer.reading.rows import Row

CLUSTERS_A_TOPIC = 2
FIRST_READ = 45
DEEPEST_READ = 10_000


def walk(clusters: QuerySet[Cluster] | list[Cluster], unread_by: User | None = None) -> Iterator[Cluster]:
    """The clusters in order, read in growing steps: most pages need only the first."""
    start, end = 0, FIRST_READ
    while start < DEEPEST_READ:
        step = list(clusters[start:end])
        states = read_states(unread_by, [cluster.pk for cluster in step]) if unread_by else {}
        yield from (cluster for cluster in step if cluster.pk not in states or states[cluster.pk].new_stories)
        if len(step) < end - start:
            return
        start, end = end, min(end * 3, end + 2000)


def limit_each_topic(clusters: Iterable[Cluster]) -> Iterator[Row]:
    """Leaves out a topic's further clusters, and tells its last row so."""
    shown: dict[int, list[Row]] = defaultdict(list)
    for cluster in clusters:
        rows = shown[cluster.topic_id]
        if len(rows) < CLUSTERS_A_TOPIC:
            rows.append(Row(cluster))
            yield rows[-1]
        else:
            rows[-1].more_in_topic = True
