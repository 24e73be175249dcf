"""The buttons that act on what is ticked in a folder. They all submit one form, so that no script is needed."""

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from organizer.folders.access import own_folder
from organizer.folders.editing import remove
from organizer.folders.limits import MOST_ITEMS, FolderError
from organizer.folders.moving import copy, move
from organizer.folders.selection import Selection, clear_clipboard, hold, read_clipboard, select, select_all
from organizer.folders.tracking import track_selection
from organizer.models import Folder
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, number, numbers


@require_POST
def arrange(request: SignedInRequest, folder_id: int | None = None) -> HttpResponse:
    here = None if folder_id is None else own_folder(request.user, folder_id)
    try:
        if response := _act(request, here, request.POST.get("action", "")):
            return response
    except FolderError as error:
        messages.error(request, str(error))
    return go_back(request) if request.POST.get("next") else redirect(here or "folders")


def _act(request: SignedInRequest, here: Folder | None, action: str) -> HttpResponse | None:
    """Returns the page to go on to, if it is not the one that the user was on."""
    user = request.user
    match action:
        case "paste":
            _paste(request, here)
        case "clear":
            clear_clipboard(request.session)
        case "cut" | "copy":
            hold(request.session, _ticked(request, here), cut=action == "cut")
        case "move_to" | "copy_to":
            chosen, target = _ticked(request, here), _destination(request)
            transfer, done = (move, "Moved") if action == "move_to" else (copy, "Copied")
            arrived = transfer(user, target, folders=chosen.folders, items=chosen.items)
            _report(request, chosen, arrived, f"{done} {arrived} to {f'“{target}”' if target else 'the top level'}.")
        case "track":
            return redirect(track_selection(user, _ticked(request, here), here.name if here else ""))
        case "remove":
            return render(request, "folders/remove.html", {"folder": here, "chosen": _ticked(request, here)})
        case "remove_for_good":
            chosen = _ticked(request, here)
            remove(user, folders=chosen.folders, items=chosen.items)
            messages.success(request, f"Removed {chosen}.")
            if here and here in chosen.folders:
                return redirect(here.parent or "folders")
    return None


def _paste(request: SignedInRequest, here: Folder | None) -> None:
    """What was copied can be pasted again elsewhere; what was cut, once."""
    clipboard = read_clipboard(request.session, request.user)
    if not clipboard:
        raise FolderError("There is nothing to paste. Tick something, then press Cut or Copy.")
    transfer, chosen = move if clipboard.is_cut else copy, clipboard.selection
    arrived = transfer(request.user, here, folders=chosen.folders, items=chosen.items)
    if arrived and clipboard.is_cut:
        clear_clipboard(request.session)
    _report(request, chosen, arrived, f"Pasted {arrived}.")


def _report(request: SignedInRequest, chosen: Selection, arrived: Selection, success: str) -> None:
    if arrived:
        messages.success(request, success)
    else:
        messages.info(request, f"Nothing changed: {chosen} {'is' if len(chosen) == 1 else 'are'} there already.")


def _ticked(request: SignedInRequest, here: Folder | None) -> Selection:
    if "everything" in request.POST:
        chosen = select_all(request.user, here)
    else:
        chosen = select(request.user, _ids(request.POST, "folders"), _ids(request.POST, "items"))
    if not chosen:
        raise FolderError("Tick something in the list first.")
    return chosen


def _ids(values: QueryDict, name: str) -> list[int]:
    """One field may carry several ids, with spaces between."""
    separate = QueryDict(mutable=True)
    separate.setlist(name, " ".join(values.getlist(name)).split()[:MOST_ITEMS])
    return numbers(separate, name)


def _destination(request: SignedInRequest) -> Folder | None:
    target_id = number(request.POST, "target")
    if target_id is None:
        raise FolderError("Choose the folder to put it in.")
    return own_folder(request.user, target_id) if target_id else None
