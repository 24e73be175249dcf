"""A stored snapshot as it reads today."""

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_by_id
from organizer.models import Snapshot, SnapshotEntry
from organizer.profiles.placements import placements_of, viewer_of
from organizer.visibility.clusters import VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes

State = SnapshotEntry.State


def entries_of(snapshot: Snapshot) -> list[SnapshotEntry]:
    """The snapshot's entries, dropped ones last. Clusters that have merged since appear once, as the survivor."""
    by_cluster: dict[int, SnapshotEntry] = {}
    stored = _stored_entries(snapshot.pk)
    clusters = clusters_by_id(entry.cluster_id for entry in stored)
    clusters |= clusters_by_id(cluster.survivor_id for cluster in clusters.values() if not cluster.is_live)
    for entry in stored:
        # A cluster may have been deleted since its entry was read.
        cluster = clusters.get(entry.cluster_id)
        if not (survivor := cluster and clusters.get(cluster.survivor_id)):
            continue
        entry.cluster = survivor
        first = by_cluster.setdefault(entry.cluster.pk, entry)
        if first is not entry:
            first.new_stories += entry.new_stories
    return list(by_cluster.values())


@prepared
def _stored_entries(snapshot_id: Id) -> QuerySet[SnapshotEntry]:
    return SnapshotEntry.objects.filter(snapshot=snapshot_id)


def current_entries(snapshot: Snapshot) -> list[SnapshotEntry]:
    """The entries with today's pins first, since a pin does not wait for an update."""
    pinned, _ = placements_of(snapshot.profile)
    entries = {entry.cluster_id: entry for entry in entries_of(snapshot)}
    clusters = clusters_by_id(pinned)
    on_top = []
    for cluster_id in pinned:
        entry = entries.pop(cluster_id, None)
        if entry is None or entry.state == State.DROPPED:
            entry = SnapshotEntry(cluster=clusters[cluster_id], state=State.KEPT)
        on_top.append(entry)
    return on_top + list(entries.values())


def visible_entries(snapshot: Snapshot, mutes: Mutes) -> list[tuple[SnapshotEntry, VisibleCluster]]:
    """The current entries that the profile's owner may see, each with its cluster as they see it."""
    entries = current_entries(snapshot)
    visible = visible_clusters([entry.cluster for entry in entries], viewer_of(snapshot.profile, mutes))
    return [(entry, visible[entry.cluster_id]) for entry in entries if entry.cluster_id in visible]


def combine_entries(earlier: list[SnapshotEntry], later: list[SnapshotEntry]) -> list[SnapshotEntry]:
    """The entries of two updates in a row, as if they had been one."""
    unmatched = {entry.cluster.pk: entry for entry in earlier}
    entries = []
    for entry in later:
        if before := unmatched.pop(entry.cluster_id, None):
            if (before.state, entry.state) == (State.NEW, State.DROPPED):
                continue
            if entry.state != State.DROPPED:
                entry.state = State.NEW if before.state == State.NEW else State.KEPT
            entry.new_stories = before.new_stories + entry.new_stories if entry.state == State.KEPT else 0
        entries.append(entry)
    dropped = [entry for entry in unmatched.values() if entry.state == State.DROPPED]
    return entries + [SnapshotEntry(cluster=each.cluster, state=each.state, reason=each.reason) for each in dropped]
