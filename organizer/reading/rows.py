"""A cluster as one row of a list."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from datetime import datetime

from django.urls import reverse

from clustering.models import Cluster, Membership
from organizer.reading.timeline import Timeline, build_timeline

OUTLETS_NAMED = 2


def cluster_url(cluster: Cluster, since: int | None) -> str:
    return reverse("cluster", args=[cluster.pk], query={} if since is None else {"since": since})


@dataclass
class Row:
    cluster: Cluster
    state: str = ""
    dropped_because: str = ""
    new_stories: int = 0
    # Stories after this mark are shown as new when the row is opened.
    since: int | None = None
    headline_pieces: list[tuple[str, bool]] = field(default_factory=list)
    snippet: list[tuple[str, bool]] = field(default_factory=list)
    snippet_outlet: str = ""
    timeline: Timeline | None = None
    read: bool = False
    pinned: bool = False
    more_in_topic: bool = False
    muted_outlets: Set[str] = frozenset()

    @property
    def url(self) -> str:
        return cluster_url(self.cluster, self.since)

    @property
    def outlets(self) -> list[str]:
        return [outlet for outlet in self.cluster.leading_outlets if outlet not in self.muted_outlets][:OUTLETS_NAMED]

    @property
    def extract(self) -> str:
        return "" if self.cluster.extract_outlet in self.muted_outlets else self.cluster.extract

    @property
    def other_outlets(self) -> int:
        return max(self.cluster.outlet_count - len(self.outlets), 0)


def add_timelines(rows: list[Row]) -> None:
    times: dict[int, list[datetime]] = defaultdict(list)
    members = Membership.objects.filter(cluster__in=[row.cluster.pk for row in rows])
    for cluster_id, published in members.values_list("cluster", "published"):
        times[cluster_id].append(published)
    for row in rows:
        row.timeline = build_timeline(times[row.cluster.pk])
