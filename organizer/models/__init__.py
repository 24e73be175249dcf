from organizer.models.profiles import Placement, Profile, Snapshot, SnapshotEntry
from organizer.models.reading import Mute, Preferences, ReadMark, Star

__all__ = ["Mute", "Placement", "Preferences", "Profile", "ReadMark", "Snapshot", "SnapshotEntry", "Star"]
