"""A cluster as one row of a list."""

from collections.abc import Set
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache

from django.utils import timezone

from clustering.lookups import current_generation
from clustering.models import Cluster
from organizer.reading.membership_columns import published_seconds
from organizer.web.paths import cluster_url
from organizer.web.timeline import Timeline, timeline_of_seconds

OUTLETS_NAMED = 2
LISTS_REMEMBERED = 64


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
    snippet_story_id: int | None = None
    timeline: Timeline | None = None
    read: bool = False
    pinned: bool = False
    # What the user has filed or pinned is shown whatever they have muted.
    filed: bool = False
    more_in_topic: bool = False
    muted_outlets: Set[str] = frozenset()

    @property
    def url(self) -> str:
        return cluster_url(self.cluster.pk, self.since)

    @property
    def outlets(self) -> list[str]:
        return [outlet for outlet in self.cluster.leading_outlets if outlet not in self.muted_outlets][:OUTLETS_NAMED]

    @property
    def extract(self) -> str:
        return "" if self.cluster.extract_outlet in self.muted_outlets else self.cluster.extract

    @property
    def quoted_outlet(self) -> str:
        """Empty when the row names that outlet alone anyway."""
        if self.snippet:
            return self.snippet_outlet
        is_evident = self.outlets == [self.cluster.extract_outlet] and not self.other_outlets
        return "" if is_evident else self.cluster.extract_outlet

    @property
    def other_outlets(self) -> int:
        return max(self.cluster.outlet_count - len(self.outlets), 0)


def add_timelines(rows: list[Row]) -> None:
    """One story makes no timeline."""
    cluster_ids = frozenset(row.cluster.pk for row in rows if row.cluster.story_count > 1)
    generation = current_generation()
    read = _timelines if generation else _timelines.__wrapped__
    timelines = read(cluster_ids, timezone.get_current_timezone(), generation)
    for row in rows:
        row.timeline = timelines.get(row.cluster.pk)


@lru_cache(maxsize=LISTS_REMEMBERED)
def _timelines(cluster_ids: frozenset[int], zone: tzinfo, generation: int | None) -> dict[int, Timeline | None]:
    """They are the same for every reader, and hold until the generation rises."""
    return {pk: timeline_of_seconds(seconds, zone) for pk, seconds in published_seconds(cluster_ids).items()}
