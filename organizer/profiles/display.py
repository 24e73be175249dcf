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


def add_marks(earlier: list[SnapshotEntry], later: list[SnapshotEntry]) -> list[SnapshotEntry]:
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
