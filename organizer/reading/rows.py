"""A list of clusters, and a cluster as one of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache

from django.utils import timezone

from clustering.lookups import current_generation
from clustering.models import Cluster
from organizer.reading.membership_columns import published_seconds
from organizer.reading.visits import Visit
from organizer.visibility.clusters import Viewer, VisibleCluster, visible_clusters
from organizer.web.timeline import Timeline, timeline_of_seconds

LISTS_REMEMBERED = 64


@dataclass
class Row:
    cluster: VisibleCluster
    state: str = ""
    dropped_because: str = ""
    new_stories: int = 0
    # Stories after this watermark are shown as new when the row is opened.
    since: int | None = None
    # Set when the cluster has gained stories since it was read.
    read_stories: int | None = None
    headline_pieces: list[tuple[str, bool]] = field(default_factory=list)
    snippet: list[tuple[str, bool]] = field(default_factory=list)
    snippet_outlet: str = ""
    snippet_story_id: int | None = None
    timeline: Timeline | None = None
    read: bool = False
    pinned: bool = False
    more_in_topic: bool = False
    shows_muted: bool = False

    @property
    def visit(self) -> Visit:
        return Visit(self.since, self.read_stories, self.shows_muted)

    @property
    def url(self) -> str:
        return self.visit.cluster_url(self.cluster.pk)

    @property
    def quoted_outlet(self) -> str:
        """Empty when the row names that outlet alone anyway."""
        if self.snippet:
            return self.snippet_outlet
        cluster = self.cluster
        is_evident = cluster.named_outlets == (cluster.extract_outlet,) and not cluster.other_outlet_count
        return "" if is_evident else cluster.extract_outlet


@dataclass(frozen=True)
class ClusterList:
    """One page of a list."""

    rows: list[Row]
    # Read before the clusters were, so that marking the page read leaves later stories new.
    watermark: int
    page: int = 1
    has_next: bool = False
    muted_count: int = 0
    # By page number, the position at which a neighbouring page starts, where its number alone would not find it.
    starts: dict[int, int] = field(default_factory=dict)


def list_clusters(
    clusters: Sequence[Cluster], viewer: Viewer, watermark: int, page: int = 1, has_next: bool = False
) -> ClusterList:
    """A row for each of this page's clusters that the viewer may see."""
    rows = [Row(cluster) for cluster in visible_clusters(clusters, viewer).values()]
    wanted = sum(cluster.pk not in viewer.excluded for cluster in clusters)
    return ClusterList(rows, watermark, page, has_next, muted_count=wanted - len(rows))


def add_timelines(rows: list[Row]) -> None:
    """A cluster of one story gets none."""
    cluster_ids = frozenset(row.cluster.pk for row in rows if row.cluster.story_count > 1)
    generation = current_generation()
    read = _timelines if generation else _timelines.__wrapped__
    timelines = read(cluster_ids, timezone.get_current_timezone(), generation)
    for row in rows:
        row.timeline = timelines.get(row.cluster.pk)


@lru_cache(maxsize=LISTS_REMEMBERED)
def _timelines(cluster_ids: frozenset[int], zone: tzinfo, generation: int | None) -> dict[int, Timeline | None]:
    """Timelines are the same for every reader. The generation is in the cache's key, so new stories renew them."""
    return {pk: timeline_of_seconds(seconds, zone) for pk, seconds in published_seconds(cluster_ids).items()}
