"""Starting a tracker from what is filed."""

from django.contrib.auth.models import User

from clustering.models import Cluster
from organizer.folders.limits import FolderError
from organizer.folders.selection import Selection
from organizer.folders.tree import Tree
from organizer.models import FolderItem, Profile
from organizer.trackers.editing import TrackerError, start_tracker
from scraper.models import Story


def track_selection(owner: User, selection: Selection, name: str = "") -> Profile:
    """The examples are the chosen clusters and stories, and those in the chosen folders."""
    tree = Tree(owner.pk)
    folder_ids = [pk for folder in selection.folders for pk in tree.node(folder).family_ids]
    items = [*selection.items, *FolderItem.objects.filter(folder__in=folder_ids).with_live_cluster()]
    clusters = list(Cluster.objects.filter(pk__in={item.live_cluster_id or 0 for item in items}))
    stories = list(Story.objects.filter(pk__in={item.story_id or 0 for item in items}))
    if not (clusters or stories):
        raise FolderError("Tracking starts from clusters or stories. Tick at least one.")
    try:
        return start_tracker(owner, clusters=clusters, stories=stories, name=name)
    except TrackerError as error:
        raise FolderError(str(error)) from error
