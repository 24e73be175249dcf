from organizer.models.accounts import Invitation, Role
from organizer.models.alerts import Alert, Channel, Delivery, Watch
from organizer.models.api import ApiToken, PostedBatch
from organizer.models.folders import Folder, FolderItem, KeptStory
from organizer.models.operations import Heartbeat
from organizer.models.profiles import Example, Placement, Profile, Snapshot, SnapshotEntry
from organizer.models.reading import Mute, Preferences, ReadMark, Star

__all__ = [
    "Alert",
    "ApiToken",
    "Channel",
    "Delivery",
    "Example",
    "Folder",
    "FolderItem",
    "Heartbeat",
    "Invitation",
    "KeptStory",
    "Mute",
    "Placement",
    "PostedBatch",
    "Preferences",
    "Profile",
    "ReadMark",
    "Role",
    "Snapshot",
    "SnapshotEntry",
    "Star",
    "Watch",
]
