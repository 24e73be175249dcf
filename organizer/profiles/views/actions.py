from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from clustering.models import Cluster
from organizer.models import Placement
from organizer.profiles.access import own_profile
from organizer.profiles.display import visible_entries
from organizer.profiles.forms import ProfileForm
from organizer.profiles.updates import change_place, duplicate_profile, save_edits, update_profile
from organizer.visibility.clusters import chosen_cluster
from organizer.visibility.mutes import mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.parameters import number, submitted


@require_POST
def update(request: SignedInRequest, profile_id: int) -> HttpResponse:
    profile = own_profile(request.user, profile_id)
    update_profile(profile)
    return redirect(profile)


@require_POST
def update_all(request: SignedInRequest) -> HttpResponse:
    for profile in request.user.profiles.all():
        update_profile(profile)
    return redirect("profiles")


def edit(request: SignedInRequest, profile_id: int) -> HttpResponse:
    profile = own_profile(request.user, profile_id)
    # A profile that is named by its query has no name to keep when the query changes.
    initial = {"name": ""} if profile.name == profile.query else {}
    form = ProfileForm(submitted(request), instance=profile, initial=initial)
    if form.is_valid():
        return redirect(save_edits(form))
    return render(request, "profiles/edit.html", {"profile": profile, "form": form})


@require_POST
def duplicate(request: SignedInRequest, profile_id: int) -> HttpResponse:
    return redirect("edit_profile", duplicate_profile(own_profile(request.user, profile_id)).pk)


def delete(request: SignedInRequest, profile_id: int) -> HttpResponse:
    profile = own_profile(request.user, profile_id)
    if request.method == "POST":
        profile.delete()
        messages.success(request, f"Deleted the profile “{profile}”.")
        return redirect("profiles")
    return render(request, "profiles/delete.html", {"profile": profile})


@require_POST
def place(request: SignedInRequest, profile_id: int) -> HttpResponse:
    """The pressed button's value is the cluster's id, and its name is the action: pinned, hidden or ranked."""
    profile = own_profile(request.user, profile_id)
    kind = next((kind for kind in Placement.Kind.values if kind in request.POST), None)
    cluster = get_object_or_404(Cluster, pk=number(request.POST, kind or "ranked"))
    is_back, mutes = change_place(profile, cluster, kind), mutes_for(request)
    shown = chosen_cluster(cluster.survivor, mutes)
    if is_back and any(each.pk == shown.pk for _, each in visible_entries(profile.snapshots.latest(), mutes)):
        messages.success(request, f"Brought back “{shown}”.")
    elif is_back:
        messages.success(request, f"“{shown}” is no longer hidden. It is not listed, as it is muted or does not match.")
    elif kind == Placement.Kind.HIDDEN:
        messages.success(request, f"Hid “{shown}”. You can bring it back at the foot of this page.")
    return redirect(profile)
