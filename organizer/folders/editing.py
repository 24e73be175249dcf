"""Making, renaming and deleting folders, and writing notes."""

from collections.abc import Collection

from django.contrib.auth.models import User

from organizer.folders.limits import FolderError, clean_name, clean_note
from organizer.folders.tree import Node, changing_tree
from organizer.models import Folder, FolderItem


def create_folder(owner: User, name: str, parent: Folder | None = None, note: str = "") -> Folder:
    folder = Folder(owner=owner, parent=parent, name=clean_name(name), note=clean_note(note))
    with changing_tree(owner.pk) as tree:
        place = tree.node(parent)
        _refuse_namesake(place, folder)
        folder.save()
        place.adopt(Node(folder.pk, folder.name))
        tree.check_limits()
    return folder


def edit_folder(folder: Folder, *, name: str | None = None, note: str | None = None) -> None:
    """An argument that is None leaves its field unchanged."""
    changed = []
    with changing_tree(folder.owner_id) as tree:
        place = tree.node(folder).parent or tree.root
        if name is not None:
            folder.name = clean_name(name)
            _refuse_namesake(place, folder)
            changed.append("name")
        if note is not None:
            folder.note = clean_note(note)
            changed.append("note")
        folder.save(update_fields=changed)


def write_note(item: FolderItem, note: str) -> None:
    item.note = clean_note(note)
    with changing_tree(item.folder.owner_id):
        if not FolderItem.objects.filter(pk=item.pk).update(note=item.note):
            raise FolderError("That item is no longer in your folders.")


def remove(owner: User, *, folders: Collection[Folder] = (), items: Collection[FolderItem] = ()) -> None:
    """Folders go with all that is in them. No profile, cluster or story is deleted."""
    with changing_tree(owner.pk):
        FolderItem.objects.filter(folder__owner=owner, pk__in=[item.pk for item in items]).delete()
        owner.folders.filter(pk__in=[folder.pk for folder in folders]).delete()


def _refuse_namesake(place: Node, folder: Folder) -> None:
    namesake = place.child_named(folder.name)
    if namesake and namesake.id != folder.pk:
        raise FolderError(f"There is already a folder named “{namesake.name}” there.")
