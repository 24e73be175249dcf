from django.db import transaction
from ninja import Query, Router
from pydantic import Field

from clustering.models import Cluster
from organizer.api.inputs import Body, Id, Ids, Text, find_all
from organizer.api.paging import Page, Paging, take_items, take_rows
from organizer.folders import editing, filing, moving
from organizer.folders.access import own_folder, own_item
from organizer.folders.contents import Entry, list_entries
from organizer.folders.schemas import FiledItem, FolderDetail, describe_folder, describe_items
from organizer.models import Folder, FolderItem
from organizer.visibility.mutes import own_mutes
from organizer.web.access import SignedInRequest
from scraper.models import Story

router = Router(tags=["Folders"])


class FolderChange(Body):
    name: Text | None = None
    parent_id: Id | None = Field(None, description="Null is the top level.")
    note: Text | None = None


class NewFolder(FolderChange):
    name: Text


class Filing(Body):
    profile_ids: Ids = []
    cluster_ids: Ids = []
    story_ids: Ids = []
    note: Text = ""


class Note(Body):
    note: Text


class Transfer(Body):
    target_id: Id | None = Field(description="Null is the top level, which holds only folders.")
    folder_ids: Ids = []
    item_ids: Ids = []


@router.get("/folders", response=Page[FolderDetail])
def list_folders(request: SignedInRequest, paging: Query[Paging]) -> Page[FolderDetail]:
    page, following = take_rows(request, request.user.folders.all(), paging, "id")
    return Page[FolderDetail](items=[describe_folder(folder) for folder in page], next=following)


@router.post("/folders", response={201: FolderDetail})
def create_folder(request: SignedInRequest, body: NewFolder) -> FolderDetail:
    parent = _place(request, body.parent_id)
    return describe_folder(editing.create_folder(request.user, body.name, parent, body.note or ""))


@router.get("/folders/{int:folder_id}", response=FolderDetail)
def read_folder(request: SignedInRequest, folder_id: int) -> FolderDetail:
    return describe_folder(own_folder(request.user, folder_id))


@router.patch("/folders/{int:folder_id}", response=FolderDetail)
def change_folder(request: SignedInRequest, folder_id: int, body: FolderChange) -> FolderDetail:
    folder = own_folder(request.user, folder_id)
    with transaction.atomic():
        if "parent_id" in body.given():
            moving.move(request.user, _place(request, body.parent_id), folders=[folder])
        editing.edit_folder(folder, name=body.name, note=body.note)
    return read_folder(request, folder_id)


@router.delete("/folders/{int:folder_id}", response={204: None})
def delete_folder(request: SignedInRequest, folder_id: int) -> None:
    """With the folders and notes in it. No profile, cluster or story is deleted."""
    editing.remove(request.user, folders=[own_folder(request.user, folder_id)])


@router.get("/folders/{int:folder_id}/items", response=Page[FiledItem])
def list_items(request: SignedInRequest, folder_id: int, paging: Query[Paging]) -> Page[FiledItem]:
    """Last filed first. Clusters that have merged since are one item."""
    page, following = take_items(request, list_entries([own_folder(request.user, folder_id).pk]), paging)
    return Page[FiledItem](items=describe_items(page, own_mutes(request)), next=following)


@router.post("/folders/{int:folder_id}/items", response={201: Page[FiledItem]})
def file_items(request: SignedInRequest, folder_id: int, body: Filing) -> Page[FiledItem]:
    """Filing something again adds only the note."""
    filed = filing.file_items(
        own_folder(request.user, folder_id),
        profiles=find_all(request.user.profiles.all(), body.profile_ids),
        clusters=find_all(Cluster.objects.all(), body.cluster_ids),
        stories=find_all(Story.objects.all(), body.story_ids),
        note=body.note,
    )
    entries = [entry for entry in list_entries([folder_id]) if not set(filed).isdisjoint(entry.items)]
    return Page[FiledItem](items=describe_items(entries, own_mutes(request)), next=None)


@router.patch("/folders/items/{int:item_id}", response=FiledItem)
def write_note(request: SignedInRequest, item_id: int, body: Note) -> FiledItem:
    entry = _entry_of(request, item_id)
    with transaction.atomic():
        for item in entry.items:
            editing.write_note(item, body.note)
    return describe_items([entry], own_mutes(request))[0]


@router.delete("/folders/items/{int:item_id}", response={204: None})
def remove_item(request: SignedInRequest, item_id: int) -> None:
    editing.remove(request.user, items=_entry_of(request, item_id).items)


@router.post("/folders/move", response={204: None})
def move_folders_and_items(request: SignedInRequest, body: Transfer) -> None:
    folders, items = _chosen(request, body)
    moving.move(request.user, _place(request, body.target_id), folders=folders, items=items)


@router.post("/folders/copy", response={204: None})
def copy_folders_and_items(request: SignedInRequest, body: Transfer) -> None:
    folders, items = _chosen(request, body)
    moving.copy(request.user, _place(request, body.target_id), folders=folders, items=items)


def _place(request: SignedInRequest, folder_id: int | None) -> Folder | None:
    return own_folder(request.user, folder_id) if folder_id else None


def _entry_of(request: SignedInRequest, item_id: int) -> Entry:
    item = own_item(request.user, item_id)
    return next((entry for entry in list_entries([item.folder_id]) if item in entry.items), Entry([item]))


def _chosen(request: SignedInRequest, body: Transfer) -> tuple[list[Folder], list[FolderItem]]:
    """An item brings along those that have merged with it."""
    items = set(find_all(FolderItem.objects.filter(folder__owner=request.user), body.item_ids))
    entries = list_entries({item.folder_id for item in items})
    with_merged = [item for entry in entries if not items.isdisjoint(entry.items) for item in entry.items]
    return find_all(request.user.folders.all(), body.folder_ids), with_merged
