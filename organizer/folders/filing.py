"""Putting profiles, clusters and stories in a folder."""

from collections.abc import Collection, Iterator

from django.utils import timezone

from clustering.engine.summaries.headlines import present
from clustering.lookups import clusters_by_id
from clustering.models import Cluster
from organizer.folders.limits import MOST_ITEMS, MOST_ITEMS_IN_FOLDER, FolderError, clean_note, join_notes
from organizer.folders.tree import changing_tree
from organizer.models import Folder, FolderItem, Profile
from organizer.models.anchors import heading_stories
from organizer.visibility.clusters import chosen_clusters
from organizer.visibility.mutes import Mutes
from scraper.models import Story

Kind = FolderItem.Kind
Identity = tuple[str, int]
FilingKey = tuple[Identity, int | None]


def file_items(
    folder: Folder,
    *,
    profiles: Collection[Profile] = (),
    clusters: Collection[Cluster] = (),
    stories: Collection[Story] = (),
    note: str = "",
) -> list[FolderItem]:
    """One item for each thing. What is in the folder already stays there once, and gains the note."""
    if any(profile.owner_id != folder.owner_id for profile in profiles):
        raise FolderError("That profile no longer exists.")
    note = clean_note(note)
    with changing_tree(folder.owner_id) as tree:
        tree.node(folder)
        arriving = [*map(_profile_item, profiles), *_cluster_items(clusters, folder), *map(_story_item, stories)]
        held = items_by_filing_key(folder)
        filed = [held.setdefault(filing_key(item), item) for item in arriving]
        for item in filed:
            item.folder, item.note = folder, join_notes(item.note, note)
        FolderItem.objects.bulk_update([item for item in filed if item.pk], ["note"])
        FolderItem.objects.bulk_create(item for item in held.values() if not item.pk)
        finish_filing(folder)
    return filed


def file_thing(folder: Folder, thing: Profile | Cluster | Story, note: str = "") -> None:
    file_items(
        folder,
        profiles=[thing] if isinstance(thing, Profile) else [],
        clusters=[thing] if isinstance(thing, Cluster) else [],
        stories=[thing] if isinstance(thing, Story) else [],
        note=note,
    )


def identity_of(item: FolderItem) -> Identity:
    """Equal for items that stand for one thing today. It needs `with_live_cluster`."""
    target_id = item.profile_id or item.story_id or item.live_cluster_id
    return (item.kind, target_id) if target_id else ("gone", item.pk)


def filing_key(item: FolderItem) -> FilingKey:
    """Equal for items that a folder holds only one of. Clusters that an editor merged keep theirs, for an undo."""
    return identity_of(item), item.cluster_id if item.is_merged_by_editor else None


def items_by_filing_key(folder: Folder) -> dict[FilingKey, FolderItem]:
    items = FolderItem.objects.filter(folder=folder).with_live_cluster().order_by("-pk")
    return {filing_key(item): item for item in items}


def finish_filing(folder: Folder) -> None:
    if folder.items.count() > MOST_ITEMS_IN_FOLDER:
        raise FolderError(f"A folder holds {MOST_ITEMS_IN_FOLDER:,} items at most. Start another inside “{folder}”.")
    check_item_total(folder.owner_id)
    Folder.objects.filter(pk=folder.pk).update(used_at=timezone.now())


def check_item_total(owner_id: int, adding: int = 0) -> None:
    if FolderItem.objects.filter(folder__owner=owner_id).count() + adding > MOST_ITEMS:
        raise FolderError(f"Your folders hold {MOST_ITEMS:,} items at most. Remove some first.")


def _profile_item(profile: Profile) -> FolderItem:
    return FolderItem(kind=Kind.PROFILE, profile=profile, title=profile.name)


def _cluster_items(clusters: Collection[Cluster], folder: Folder) -> Iterator[FolderItem]:
    """Each keeps a copy of the headline and extract that the folder's owner saw."""
    live = clusters_by_id(cluster.survivor_id for cluster in clusters)
    headed_by = heading_stories(live)
    for shown in chosen_clusters(live.values(), Mutes.of(folder.owner)).values():
        cluster = live[shown.pk]
        # With no other outlet to quote, the muted one's extract is copied all the same: the copy outlasts the mute.
        copied = cluster if shown.headline_story_id == cluster.headline_story_id else shown
        item = FolderItem(
            kind=Kind.CLUSTER,
            cluster=cluster,
            title=shown.headline,
            extract=copied.extract,
            outlet=copied.extract_outlet,
            published=shown.first_published,
            anchor_id=headed_by.get(shown.pk),
        )
        item.live_cluster_id = shown.pk
        yield item


def _story_item(story: Story) -> FolderItem:
    headline, extract = present(story.title, story.text, story.outlet)
    return FolderItem(
        kind=Kind.STORY,
        story=story,
        title=headline,
        extract=extract,
        outlet=story.outlet,
        url=story.url,
        published=story.published,
    )
