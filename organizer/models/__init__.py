from organizer.models.profiles import Profile, Snapshot, SnapshotEntry

__all__ = ["Profile", "Snapshot", "SnapshotEntry"]
