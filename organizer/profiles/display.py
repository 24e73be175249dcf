"""A stored snapshot as it reads today."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_by_id
from organizer.models import Snapshot, SnapshotEntry
from organizer.models.anchors import listed_cluster_id
from organizer.profiles.placements import placements_of, viewer_of
from organizer.reading.watermarks import count_arrivals
from organizer.visibility.clusters import Viewer, VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes

State = SnapshotEntry.State
_FIELDS = ("cluster_id", "anchor_id", "state", "reason", "new_stories")

type VisibleEntry = tuple[SnapshotEntry, VisibleCluster]


class Changes(NamedTuple):
    new: int
    kept: int
    dropped: int
    new_stories: int


def count_changes(entries: Collection[SnapshotEntry]) -> Changes:
    states = [entry.state for entry in entries]
    new_stories = sum(entry.new_stories for entry in entries)
    return Changes(states.count(State.NEW), states.count(State.KEPT), states.count(State.DROPPED), new_stories)


def stored_entries(snapshot: Snapshot) -> list[tuple[SnapshotEntry, int]]:
    """The snapshot's entries, dropped ones last, each with the id of the cluster that it leads to now."""
    return [(SnapshotEntry(**dict(zip(_FIELDS, values, strict=True))), pk) for pk, *values in _entries(snapshot.pk)]


@prepared
def _entries(snapshot_id: Id) -> QuerySet[Any]:
    return SnapshotEntry.objects.filter(snapshot=snapshot_id).values_list(listed_cluster_id(), *_FIELDS)


def entries_of(snapshot: Snapshot, mutes: Mutes) -> list[SnapshotEntry]:
    """The snapshot's entries, dropped ones last. Clusters that have merged since appear once, as the survivor."""
    by_cluster: dict[int, SnapshotEntry] = {}
    stored = stored_entries(snapshot)
    clusters = clusters_by_id(pk for _, pk in stored)
    for entry, pk in stored:
        # A cluster may have been deleted since its entry was read.
        if pk not in clusters:
            continue
        entry.cluster = clusters[pk]
        first = by_cluster.setdefault(pk, entry)
        if first is not entry and first.state == State.KEPT:
            first.new_stories += entry.new_stories
    _clear_outdated_marks(snapshot, list(by_cluster.values()), mutes)
    return list(by_cluster.values())


def _clear_outdated_marks(snapshot: Snapshot, entries: list[SnapshotEntry], mutes: Mutes) -> None:
    """A mark counts only the new stories that are still in the cluster, and are not muted."""
    marked = [entry for entry in entries if entry.state == State.NEW or entry.new_stories]
    cluster_ids = [entry.cluster_id for entry in marked]
    arrivals = count_arrivals(cluster_ids, snapshot.seen_before or 0, snapshot.seen_through, mutes)
    for entry in marked:
        entry.new_stories = min(entry.new_stories, arrivals.get(entry.cluster_id, 0))
        if entry.cluster_id not in arrivals:
            entry.state = State.KEPT


def current_entries(snapshot: Snapshot, mutes: Mutes) -> list[SnapshotEntry]:
    """The entries with today's pins first, since a pin does not wait for an update."""
    pinned, _ = placements_of(snapshot.profile)
    entries = {entry.cluster_id: entry for entry in entries_of(snapshot, mutes)}
    clusters = clusters_by_id(pinned)
    on_top = []
    for cluster_id in pinned:
        entry = entries.pop(cluster_id, None)
        if entry is None or entry.state == State.DROPPED:
            entry = SnapshotEntry(cluster=clusters[cluster_id], state=State.KEPT)
        on_top.append(entry)
    return on_top + list(entries.values())


def visible_entries(snapshot: Snapshot, mutes: Mutes) -> list[VisibleEntry]:
    """The current entries that the profile's owner may see, each with its cluster as they see it."""
    return _visible(current_entries(snapshot, mutes), viewer_of(snapshot.profile, mutes))


def past_entries(snapshot: Snapshot, mutes: Mutes) -> list[VisibleEntry]:
    """A past update is a record of what it held, so today's pins and hidden clusters do not change it."""
    return _visible(entries_of(snapshot, mutes), Viewer(mutes))


def _visible(entries: list[SnapshotEntry], viewer: Viewer) -> list[VisibleEntry]:
    visible = visible_clusters([entry.cluster for entry in entries], viewer)
    return [(entry, visible[entry.cluster_id]) for entry in entries if entry.cluster_id in visible]
