from organizer.models.accounts import Invitation, Role
from organizer.models.folders import Folder, FolderItem, KeptStory
from organizer.models.operations import Heartbeat
from organizer.models.profiles import Example, Placement, Profile, Snapshot, SnapshotEntry
from organizer.models.reading import Mute, Preferences, ReadMark, Star

__all__ = [
    "Example",
    "Folder",
    "FolderItem",
    "Heartbeat",
    "Invitation",
    "KeptStory",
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
