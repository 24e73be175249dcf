"""Add to folder. The address names what is filed: ?cluster=, ?story= or ?profile=."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.models import Cluster
from organizer.folders.access import own_folder
from organizer.folders.editing import create_folder
from organizer.folders.filing import file_thing
from organizer.folders.forms import FilingForm, refusals_shown_in
from organizer.folders.limits import FolderError
from organizer.folders.tree import Tree
from organizer.models import Profile
from organizer.profiles.access import own_profile
from organizer.visibility.clusters import chosen_cluster
from organizer.visibility.mutes import mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, is_fragment_request, number, submitted
from scraper.models import Story


def add(request: SignedInRequest) -> HttpResponse:
    """The full form: any folder or a new one, and a note."""
    thing, user = _thing(request), request.user
    form = FilingForm(submitted(request), tree=Tree(user.pk))
    if form.is_valid():
        folder_id, new_name = form.cleaned_data["folder"], form.cleaned_data["new_folder"]
        with refusals_shown_in(form), transaction.atomic():
            if new_name:
                folder = create_folder(user, new_name, own_folder(user, folder_id) if folder_id else None)
            else:
                folder = own_folder(user, folder_id)
            file_thing(folder, thing, form.cleaned_data["note"])
            messages.success(request, f"Added to “{folder}”.")
            return go_back(request) if request.POST.get("next") else redirect(folder)
    shown = chosen_cluster(thing, mutes_for(request)) if isinstance(thing, Cluster) else thing
    return render(request, "folders/add.html", {"title": str(shown), "form": form})


@require_POST
def add_now(request: SignedInRequest) -> HttpResponse:
    """One click in the menu. Its last button names no folder, and leads to the full form."""
    thing = _thing(request)
    if "folder" not in request.POST:
        query = request.GET.dict() | {"next": request.POST.get("next", "")}
        return redirect(reverse("add_to_folder", query=query))
    folder = own_folder(request.user, number(request.POST, "folder"))
    try:
        file_thing(folder, thing)
        level, outcome = messages.SUCCESS, f"Added to “{folder}”."
    except FolderError as error:
        level, outcome = messages.ERROR, str(error)
    if is_fragment_request(request):
        context = {"kind": thing._meta.model_name, "target_id": thing.pk, "outcome": outcome}
        return render(request, "folders/added.html", context)
    messages.add_message(request, level, outcome)
    return go_back(request)


def _thing(request: SignedInRequest) -> Profile | Cluster | Story:
    if profile_id := number(request.GET, "profile"):
        return own_profile(request.user, profile_id)
    if "story" in request.GET:
        return get_object_or_404(Story, pk=number(request.GET, "story"))
    return get_object_or_404(Cluster, pk=number(request.GET, "cluster"))
