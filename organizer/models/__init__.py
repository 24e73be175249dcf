from organizer.models.accounts import ConfirmedAddress, Invitation, MailPause, Role
from organizer.models.alerts import Alert, Channel, Delivery, Watch
from organizer.models.api import ApiToken, PostedBatch
from organizer.models.folders import Folder, FolderItem, KeptStory
from organizer.models.operations import Heartbeat
from organizer.models.profiles import Example, Placement, Profile, Snapshot, SnapshotEntry
from organizer.models.reading import Mute, Preferences, ReadMark, Star
from organizer.models.web import Submission

__all__ = [
    "Alert",
    "ApiToken",
    "Channel",
    "ConfirmedAddress",
    "Delivery",
    "Example",
    "Folder",
    "FolderItem",
    "Heartbeat",
    "Invitation",
    "KeptStory",
    "MailPause",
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
    "Submission",
    "Watch",
]
