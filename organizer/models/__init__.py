from organizer.models.accounts import Invitation, Role
from organizer.models.profiles import Placement, Profile, Snapshot, SnapshotEntry
from organizer.models.reading import Mute, Preferences, ReadMark, Star

__all__ = [
    "Invitation",
    "Mute",
    "Placement",
    "Preferences",
    "Profile",
    "ReadMark",
    "Role",
    "Snapshot",
    "SnapshotEntry",
    "Star",
]
