"""A cluster as one row of a list."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.urls import reverse

from clustering.models import Cluster, Membership
from organizer.reading.timeline import Timeline, build_timeline

OUTLETS_NAMED = 2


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

    @property
    def url(self) -> str:
        return reverse("cluster", args=[self.cluster.pk], query={} if self.since is None else {"since": self.since})

    @property
    def outlets(self) -> list[str]:
        return list(self.cluster.leading_outlets[:OUTLETS_NAMED])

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
