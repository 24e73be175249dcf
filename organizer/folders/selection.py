"""Several folders and items chosen at once, and the clipboard that holds them between pages."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase

from clustering.lookups import clusters_by_id
from organizer.models import Folder, FolderItem
from organizer.visibility.clusters import chosen_clusters
from organizer.visibility.mutes import Mutes

CLIPBOARD = "folder_clipboard"


@dataclass(frozen=True)
class Selection:
    folders: list[Folder]
    items: list[FolderItem]

    def __len__(self) -> int:
        return len(self.folders) + len(self.items)

    def __str__(self) -> str:
        if len(self) == 1:
            return f"“{[*self.folders, *self.items][0]}”"
        counts = {"folder": len(self.folders), "item": len(self.items)}
        return " and ".join(f"{count:,} {noun}{'s' if count > 1 else ''}" for noun, count in counts.items() if count)


@dataclass(frozen=True)
class Clipboard:
    selection: Selection
    is_cut: bool


def select(owner: User, folder_ids: Collection[int], item_ids: Collection[int]) -> Selection:
    """Ids that are someone else's, or no longer exist, are left out."""
    items = FolderItem.objects.filter(folder__owner=owner, pk__in=item_ids).with_live_cluster()
    return Selection(list(owner.folders.filter(pk__in=folder_ids)), _as_listed(owner, items))


def select_all(owner: User, folder: Folder | None) -> Selection:
    items = FolderItem.objects.filter(folder__owner=owner, folder=folder).with_live_cluster()
    return Selection(list(owner.folders.filter(parent=folder)), _as_listed(owner, items))


def _as_listed(owner: User, items: Iterable[FolderItem]) -> list[FolderItem]:
    """Gives each cluster's item the headline that its folder shows, since the stored one may have been muted."""
    items = list(items)
    clusters = clusters_by_id(item.live_cluster_id for item in items if item.live_cluster_id)
    shown = chosen_clusters(clusters.values(), Mutes.of(owner))
    for item in items:
        if cluster := shown.get(item.live_cluster_id or 0):
            item.shown_title = cluster.headline
    return items


def hold(session: SessionBase, selection: Selection, *, cut: bool) -> None:
    """What is cut stays in place until it is pasted, so a forgotten clipboard loses nothing."""
    folder_ids, item_ids = [each.pk for each in selection.folders], [each.pk for each in selection.items]
    session[CLIPBOARD] = {"folders": folder_ids, "items": item_ids, "cut": cut}


def read_clipboard(session: SessionBase, owner: User) -> Clipboard | None:
    held = session.get(CLIPBOARD)
    if held and (selection := select(owner, held["folders"], held["items"])):
        return Clipboard(selection, held["cut"])
    return None


def clear_clipboard(session: SessionBase) -> None:
    session.pop(CLIPBOARD, None)
