"""A stored snapshot as it reads today."""

from organizer.models import Snapshot, SnapshotEntry


def current_entries(snapshot: Snapshot) -> list[SnapshotEntry]:
    """The snapshot's entries, dropped ones last. Clusters that have merged since appear once, as the survivor."""
    by_cluster: dict[int, SnapshotEntry] = {}
    for entry in snapshot.entries.select_related("cluster__merged_into"):
        entry.cluster = entry.cluster.merged_into or entry.cluster
        first = by_cluster.setdefault(entry.cluster.pk, entry)
        if first is not entry:
            first.new_stories += entry.new_stories
    return list(by_cluster.values())
