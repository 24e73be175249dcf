from django.http import HttpResponse
from django.shortcuts import redirect, render

from organizer.folders.access import own_folder, own_item
from organizer.folders.contents import Entry, load_entries
from organizer.folders.editing import create_folder, edit_folder, write_note
from organizer.folders.forms import FolderForm, NoteForm, refusals_shown_in
from organizer.folders.timeline import unmuted_copies
from organizer.visibility.mutes import mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, submitted


def create(request: SignedInRequest, folder_id: int | None = None) -> HttpResponse:
    parent = None if folder_id is None else own_folder(request.user, folder_id)
    form = FolderForm(submitted(request))
    if form.is_valid():
        with refusals_shown_in(form):
            return redirect(create_folder(request.user, parent=parent, **form.cleaned_data))
    return render(request, "folders/new.html", {"folder": parent, "form": form})


def edit(request: SignedInRequest, folder_id: int) -> HttpResponse:
    folder = own_folder(request.user, folder_id)
    form = FolderForm(submitted(request), initial={"name": folder.name, "note": folder.note})
    if form.is_valid():
        with refusals_shown_in(form):
            edit_folder(folder, **form.cleaned_data)
            return redirect(folder)
    return render(request, "folders/edit.html", {"folder": folder, "form": form})


def item(request: SignedInRequest, item_id: int) -> HttpResponse:
    """An item's note, with whatever was kept of its deleted stories."""
    shown = own_item(request.user, item_id)
    form = NoteForm(submitted(request), initial={"note": shown.note})
    if form.is_valid():
        with refusals_shown_in(form):
            write_note(shown, form.cleaned_data["note"])
            return go_back(request, f"item-{shown.pk}") if request.POST.get("next") else redirect(shown.folder)
    unmuted = [kept.pk for kept in unmuted_copies([shown.folder_id], mutes_for(request)) if kept.item_id == shown.pk]
    context = {
        "folder": shown.folder,
        "entry": load_entries([Entry([shown])], mutes_for(request))[0],
        "kept_stories": shown.kept_stories.filter(pk__in=unmuted).order_by("published", "pk"),
        "form": form,
    }
    return render(request, "folders/item.html", context)
