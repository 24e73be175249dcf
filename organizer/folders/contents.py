"""What folders hold, as it reads today."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet

from clustering.lookups import clusters_by_id
from organizer.folders.filing import Identity, identity_of
from organizer.models import FolderItem, Profile
from organizer.visibility.clusters import VisibleCluster, chosen_clusters
from organizer.visibility.mutes import Mutes
from scraper.models import Story


@dataclass
class Entry:
    """One thing in one folder. It has several items when filed clusters have merged since."""

    items: list[FolderItem] = field(default_factory=list)
    profile: Profile | None = None
    cluster: VisibleCluster | None = None
    story: Story | None = None
    # The other part, if the story that headed the cluster has left it.
    split_off: VisibleCluster | None = None
    # Items whose copy of the cluster quotes a muted outlet. The copy is not shown while the cluster itself can be.
    muted_items: list[FolderItem] = field(default_factory=list)

    @property
    def item(self) -> FolderItem:
        return self.items[0]

    @property
    def is_gone(self) -> bool:
        return not (self.profile or self.cluster or self.story)

    @property
    def title(self) -> str:
        if self.story:
            return self.story.title or self.item.title
        return str(self.profile or self.cluster or self.item)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(item.note for item in self.items if item.note))


def list_entries(folder_ids: Collection[int]) -> list[Entry]:
    """Last filed first. Their profiles, clusters and stories are not loaded yet, so that a page can load its own."""
    entries: dict[tuple[int, Identity], Entry] = {}
    for item in FolderItem.objects.filter(folder__in=folder_ids).with_live_cluster().order_by("-pk"):
        entries.setdefault((item.folder_id, identity_of(item)), Entry()).items.append(item)
    return list(entries.values())


def load_entries(entries: list[Entry], mutes: Mutes) -> list[Entry]:
    items = [item for entry in entries for item in entry.items]
    profiles = Profile.objects.in_bulk({item.profile_id for item in items} - {None})
    stories = Story.objects.defer("text").in_bulk({item.story_id for item in items} - {None})
    cluster_ids = {pk for item in items for pk in (item.address_id, item.anchor_cluster_id) if pk}
    clusters = chosen_clusters(clusters_by_id(cluster_ids).values(), mutes)
    for entry in entries:
        entry.profile = profiles.get(entry.item.profile_id)
        entry.story = stories.get(entry.item.story_id)
        entry.cluster = clusters.get(entry.item.live_cluster_id or 0)
        entry.muted_items = [item for item in entry.items if entry.cluster and item.outlet in mutes.outlets]
        for other_id in {entry.item.address_id, entry.item.anchor_cluster_id} - {entry.item.live_cluster_id, None}:
            entry.split_off = clusters.get(other_id or 0)
    return entries


def count_items(folder_ids: Collection[int]) -> Counter[int]:
    return Counter(dict(FolderItem.objects.filter(folder__in=folder_ids).values_list("folder").annotate(Count("pk"))))


def filings_of(kind: str, target_id: int) -> QuerySet[FolderItem]:
    """Every user's items for this profile, cluster or story."""
    if kind == FolderItem.Kind.CLUSTER:
        return FolderItem.objects.all().leading_to([target_id])
    return FolderItem.objects.filter(**{kind: target_id})
