"""Moving and copying folders and items. Each call does all that it was asked, or nothing."""

from collections.abc import Collection
from copy import copy as shallow_copy

from django.contrib.auth.models import User

from organizer.folders.filing import check_item_total, finish_filing, identity_of, items_by_identity
from organizer.folders.limits import FolderError, join_notes
from organizer.folders.tree import Node, Tree, changing_tree
from organizer.models import Folder, FolderItem, KeptStory


def move(
    owner: User, target: Folder | None, *, folders: Collection[Folder] = (), items: Collection[FolderItem] = ()
) -> None:
    """A target of None is the top level. What lies inside a moved folder stays inside it."""
    with changing_tree(owner.pk) as tree:
        place = tree.node(target)
        nodes, loose = _outermost(owner, tree, place, folders, items)
        for node in nodes:
            if node.parent is not place:
                node.name = place.free_name(node.name)
                place.adopt(node)
                owner.folders.filter(pk=node.id).update(parent=target, name=node.name)
        tree.check_limits()
        if target and loose:
            fresh, twins = _join_twins(target, [item for item in loose if item.folder_id != target.pk])
            FolderItem.objects.filter(pk__in=[item.pk for item in fresh]).update(folder=target)
            FolderItem.objects.filter(pk__in=[item.pk for item in twins]).delete()
            finish_filing(target)


def copy(
    owner: User, target: Folder | None, *, folders: Collection[Folder] = (), items: Collection[FolderItem] = ()
) -> None:
    """Copies have notes of their own, which start as the originals'."""
    with changing_tree(owner.pk) as tree:
        place = tree.node(target)
        nodes, loose = _outermost(owner, tree, place, folders, items)
        copy_ids = _copy_folders(owner, nodes, place)
        tree.check_limits()
        inside = FolderItem.objects.filter(folder__in=copy_ids).order_by("pk")
        check_item_total(owner.pk, adding=inside.count())
        _copy_items({item: copy_ids[item.folder_id] for item in inside})
        if target and loose:
            fresh, _ = _join_twins(target, loose)
            _copy_items(dict.fromkeys(fresh, target.pk))
            finish_filing(target)


def _outermost(
    owner: User, tree: Tree, place: Node, folders: Collection[Folder], items: Collection[FolderItem]
) -> tuple[list[Node], list[FolderItem]]:
    """The chosen things as they are now, less those that come along inside a chosen folder."""
    chosen = list(dict.fromkeys(tree.node(folder) for folder in folders))
    for node in place.path:
        if node in chosen:
            raise FolderError(f"“{node.name}” cannot go inside itself. Choose a place outside it.")
    nodes = [node for node in chosen if not any(above in chosen for above in node.path[:-1])]
    item_ids = {item.pk for item in items}
    current = list(FolderItem.objects.filter(folder__owner=owner, pk__in=item_ids).with_live_cluster().order_by("pk"))
    if len(current) < len(item_ids):
        raise FolderError("One of those items is no longer in your folders.")
    carried = {folder_id for node in nodes for folder_id in node.family_ids}
    loose = [item for item in current if item.folder_id not in carried]
    if loose and place is tree.root:
        raise FolderError("Only folders can be at the top level. Choose a folder for the rest.")
    return nodes, loose


def _join_twins(target: Folder, arriving: list[FolderItem]) -> tuple[list[FolderItem], list[FolderItem]]:
    """Parts the items that are new to the target from those it holds already, whose notes it takes over."""
    held = items_by_identity(target)
    fresh, twins, keepers = [], [], []
    for item in arriving:
        keeper = held.get(identity_of(item))
        # Clusters that have merged stay separate items, since the merge may be undone.
        if keeper and keeper.cluster_id == item.cluster_id:
            keeper.note = join_notes(keeper.note, item.note)
            twins.append(item)
            keepers.append(keeper)
        else:
            fresh.append(item)
    FolderItem.objects.bulk_update(keepers, ["note"])
    _hand_over_kept_stories(dict(zip(twins, keepers, strict=True)))
    return fresh, twins


def _hand_over_kept_stories(heirs: dict[FolderItem, FolderItem]) -> None:
    """Each heir gets a copy of those of the item's kept stories that it lacks."""
    heir_ids = {item.pk: heir.pk for item, heir in heirs.items()}
    held = set(KeptStory.objects.filter(item__in=heir_ids.values()).values_list("item", "url", "title", "published"))
    copies = []
    for story in KeptStory.objects.filter(item__in=heir_ids):
        story.pk, story.item_id = None, heir_ids[story.item_id]
        if (story.item_id, story.url, story.title, story.published) not in held:
            copies.append(story)
    KeptStory.objects.bulk_create(copies)


def _copy_folders(owner: User, nodes: list[Node], place: Node) -> dict[int, int]:
    """Returns each copy's id by its original's. One level is stored at a time, as children need their parents' ids."""
    originals = owner.folders.in_bulk([folder_id for node in nodes for folder_id in node.family_ids])
    copy_ids = {}
    level = [(node, place) for node in nodes]
    while level:
        twins = {node: Node(0, node.name) for node, _ in level}
        made = []
        for node, parent in level:
            twins[node].name = parent.free_name(node.name)
            parent.adopt(twins[node])
            note = originals[node.id].note
            made.append(Folder(owner=owner, parent_id=parent.id or None, name=twins[node].name, note=note))
        for (node, twin), folder in zip(twins.items(), Folder.objects.bulk_create(made), strict=True):
            twin.id = copy_ids[node.id] = folder.pk
        level = [(child, twin) for node, twin in twins.items() for child in node.children]
    return copy_ids


def _copy_items(destinations: dict[FolderItem, int]) -> None:
    copies = {item: shallow_copy(item) for item in destinations}
    for item, twin in copies.items():
        twin.pk, twin.folder_id = None, destinations[item]
    FolderItem.objects.bulk_create(copies.values())
    _hand_over_kept_stories(copies)
