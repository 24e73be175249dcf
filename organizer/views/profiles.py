from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from organizer.access import SignedInRequest, own_profile
from organizer.forms.profiles import ProfileForm
from organizer.models import Profile, SnapshotEntry
from organizer.profiles.display import current_entries
from organizer.profiles.updates import create_profile, update_profile
from organizer.reading.rows import Row
from organizer.views.lists import render_rows


def profiles(request: SignedInRequest) -> HttpResponse:
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=Profile(owner=request.user))
    if form.is_valid():
        return redirect(create_profile(form.instance))
    return render(request, "profiles/profiles.html", {"form": form})


def profile(request: SignedInRequest, profile_id: int) -> HttpResponse:
    shown = own_profile(request.user, profile_id)
    snapshot = shown.snapshots.latest()
    rows = [
        Row(
            entry.cluster,
            state=entry.state,
            dropped_because=entry.get_reason_display(),
            new_stories=entry.new_stories,
            since=snapshot.seen_before,
        )
        for entry in current_entries(snapshot)
    ]
    counts = {state: sum(row.state == state for row in rows) for state in SnapshotEntry.State.values}
    context = {"profile": shown, "snapshot": snapshot, "counts": counts, "listed": len(rows) - counts["dropped"]}
    return render_rows(request, "profiles/profile.html", rows, context)


@require_POST
def update(request: SignedInRequest, profile_id: int) -> HttpResponse:
    updated = own_profile(request.user, profile_id)
    update_profile(updated)
    return redirect(updated)


def edit(request: SignedInRequest, profile_id: int) -> HttpResponse:
    edited = own_profile(request.user, profile_id)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=edited)
    if form.is_valid():
        form.save()
        if set(form.changed_data) - {"name"}:
            update_profile(edited)
        return redirect(edited)
    return render(request, "profiles/edit.html", {"profile": edited, "form": form})


def delete(request: SignedInRequest, profile_id: int) -> HttpResponse:
    doomed = own_profile(request.user, profile_id)
    if request.method == "POST":
        doomed.delete()
        messages.success(request, f"Deleted the profile “{doomed}”.")
        return redirect("profiles")
    return render(request, "profiles/delete.html", {"profile": doomed})
