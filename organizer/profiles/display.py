"""A stored snapshot as it reads today."""

from clustering.models import Cluster
from organizer.models import Snapshot, SnapshotEntry
from organizer.profiles.placements import placements_of

State = SnapshotEntry.State


def entries_of(snapshot: Snapshot) -> list[SnapshotEntry]:
    """The snapshot's entries, dropped ones last. Clusters that have merged since appear once, as the survivor."""
    by_cluster: dict[int, SnapshotEntry] = {}
    for entry in snapshot.entries.select_related("cluster__merged_into"):
        entry.cluster = entry.cluster.merged_into or entry.cluster
        first = by_cluster.setdefault(entry.cluster.pk, entry)
        if first is not entry:
            first.new_stories += entry.new_stories
    return list(by_cluster.values())


def current_entries(snapshot: Snapshot) -> list[SnapshotEntry]:
    """The entries with today's pins first and today's hidden clusters left out: neither waits for an update."""
    pinned, hidden = placements_of(snapshot.profile)
    entries = {entry.cluster_id: entry for entry in entries_of(snapshot) if entry.cluster_id not in hidden}
    clusters = Cluster.objects.in_bulk(pinned)
    on_top = []
    for cluster_id in pinned:
        entry = entries.pop(cluster_id, None)
        if entry is None or entry.state == State.DROPPED:
            entry = SnapshotEntry(cluster=clusters[cluster_id], state=State.KEPT)
        on_top.append(entry)
    return on_top + list(entries.values())
