"""Moving and copying folders and items. Each call does all that it was asked, or nothing."""

from collections.abc import Collection
from copy import copy as shallow_copy

from django.contrib.auth.models import User

from organizer.folders.filing import check_item_total, filing_key, finish_filing, items_by_filing_key
from organizer.folders.limits import FolderError, join_notes
from organizer.folders.selection import Selection
from organizer.folders.tree import Node, Tree, changing_tree
from organizer.models import Folder, FolderItem, KeptStory


def move(
    owner: User, target: Folder | None, *, folders: Collection[Folder] = (), items: Collection[FolderItem] = ()
) -> Selection:
    """Returns what has moved. A target of None is the top level. What lies inside a moved folder stays inside it."""
    with changing_tree(owner.pk) as tree:
        place = tree.node(target)
        nodes, lone_items = _outermost(owner, tree, place, folders, items)
        nodes = [node for node in nodes if node.parent is not place]
        lone_items = [item for item in lone_items if item.folder_id != place.id]
        for node in nodes:
            node.name = place.free_name(node.name)
            place.adopt(node)
            owner.folders.filter(pk=node.id).update(parent=target, name=node.name)
        tree.check_limits()
        if target and lone_items:
            fresh, duplicates, _ = _merge_duplicates(target, lone_items)
            FolderItem.objects.filter(pk__in=[item.pk for item in fresh]).update(folder=target)
            FolderItem.objects.filter(pk__in=[item.pk for item in duplicates]).delete()
            finish_filing(target)
    return Selection(_folders_of(nodes, folders), lone_items)


def copy(
    owner: User, target: Folder | None, *, folders: Collection[Folder] = (), items: Collection[FolderItem] = ()
) -> Selection:
    """Returns what has been copied. Copies have notes of their own, which start as the originals'."""
    with changing_tree(owner.pk) as tree:
        place = tree.node(target)
        nodes, lone_items = _outermost(owner, tree, place, folders, items)
        copy_ids = _copy_folders(owner, nodes, place)
        tree.check_limits()
        inside = FolderItem.objects.filter(folder__in=copy_ids).order_by("pk")
        check_item_total(owner.pk, adding=inside.count())
        _copy_items({item: copy_ids[item.folder_id] for item in inside})
        if target and lone_items:
            fresh, _, with_new_notes = _merge_duplicates(target, lone_items)
            _copy_items(dict.fromkeys(fresh, target.pk))
            finish_filing(target)
            lone_items = fresh + with_new_notes
    return Selection(_folders_of(nodes, folders), lone_items)


def _folders_of(nodes: list[Node], folders: Collection[Folder]) -> list[Folder]:
    by_id: dict[int | None, Folder] = {folder.pk: folder for folder in folders}
    return [by_id[node.id] for node in nodes]


def _outermost(
    owner: User, tree: Tree, place: Node, folders: Collection[Folder], items: Collection[FolderItem]
) -> tuple[list[Node], list[FolderItem]]:
    """The chosen folders and items, read afresh, without those that are inside another chosen folder."""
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
    lone_items = [item for item in current if item.folder_id not in carried]
    if lone_items and place is tree.root:
        raise FolderError("Only folders can be at the top level. Choose a folder for the rest.")
    return nodes, lone_items


def _merge_duplicates(target: Folder, arriving: list[FolderItem]) -> tuple[list[FolderItem], ...]:
    """Returns the items that are new to the target, the duplicates of its own, and those of them with a new note.

    A duplicate's note and kept stories are added to the item that is there, so that nothing is lost.
    """
    held = items_by_filing_key(target)
    fresh, duplicates, originals, with_new_notes = [], [], [], []
    for item in arriving:
        if original := held.get(filing_key(item)):
            note = join_notes(original.note, item.note)
            if note != original.note:
                original.note = note
                with_new_notes.append(item)
            duplicates.append(item)
            originals.append(original)
        else:
            fresh.append(item)
    FolderItem.objects.bulk_update(originals, ["note"])
    _copy_kept_stories(dict(zip(duplicates, originals, strict=True)))
    return fresh, duplicates, with_new_notes


def _copy_kept_stories(targets: dict[FolderItem, FolderItem]) -> None:
    """Copy each item's kept stories to its target, except those that the target has already."""
    target_ids = {item.pk: target.pk for item, target in targets.items()}
    held = set(KeptStory.objects.filter(item__in=target_ids.values()).values_list("item", "url", "title", "published"))
    copies = []
    for story in KeptStory.objects.filter(item__in=target_ids):
        story.pk, story.item_id = None, target_ids[story.item_id]
        if (story.item_id, story.url, story.title, story.published) not in held:
            copies.append(story)
    KeptStory.objects.bulk_create(copies)


def _copy_folders(owner: User, nodes: list[Node], place: Node) -> dict[int, int]:
    """Returns each copy's id by its original's. One level is stored at a time, as children need their parents' ids."""
    originals = owner.folders.in_bulk([folder_id for node in nodes for folder_id in node.family_ids])
    copy_ids = {}
    level = [(node, place) for node in nodes]
    while level:
        copies = {node: Node(0, node.name) for node, _ in level}
        made = []
        for node, parent in level:
            copies[node].name = parent.free_name(node.name)
            parent.adopt(copies[node])
            note = originals[node.id].note
            made.append(Folder(owner=owner, parent_id=parent.id or None, name=copies[node].name, note=note))
        for (node, new), folder in zip(copies.items(), Folder.objects.bulk_create(made), strict=True):
            new.id = copy_ids[node.id] = folder.pk
        level = [(child, new) for node, new in copies.items() for child in node.children]
    return copy_ids


def _copy_items(destinations: dict[FolderItem, int]) -> None:
    copies = {item: shallow_copy(item) for item in destinations}
    for item, new in copies.items():
        new.pk, new.folder_id = None, destinations[item]
    FolderItem.objects.bulk_create(copies.values())
    _copy_kept_stories(copies)
