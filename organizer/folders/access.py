"""Someone else's folder or item is not found, so that nobody learns that it exists."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from organizer.models import Folder, FolderItem


def own_folder(user: User, folder_id: int | None) -> Folder:
    return get_object_or_404(Folder, pk=folder_id, owner=user)


def own_item(user: User, item_id: int) -> FolderItem:
    return get_object_or_404(FolderItem.objects.with_live_cluster(), pk=item_id, folder__owner=user)
