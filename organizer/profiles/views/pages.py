from django.db.models import Count, Max, Q, QuerySet, Sum
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clustering.lookups import clusters_by_id, clusters_in_order
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.profiles.access import own_profile
from organizer.profiles.display import current_entries, entries_of
from organizer.profiles.forms import ProfileForm
from organizer.profiles.placements import placements_of
from organizer.profiles.updates import create_profile
from organizer.profiles.verdicts import verdicts_of
from organizer.reading.rows import Row
from organizer.reading.views.lists import render_rows
from organizer.reading.watermarks import latest_mark
from organizer.web.access import SignedInRequest
from organizer.web.parameters import submitted

State = SnapshotEntry.State


def profiles(request: SignedInRequest) -> HttpResponse:
    form = ProfileForm(submitted(request), instance=Profile(owner=request.user))
    if form.is_valid():
        return redirect(create_profile(form.instance))
    latest = Snapshot.objects.filter(profile__owner=request.user).values("profile").annotate(last=Max("pk"))
    snapshots = _with_counts(Snapshot.objects.filter(pk__in=latest.values("last"))).select_related("profile")
    return render(
        request, "profiles/profiles.html", {"form": form, "snapshots": snapshots.order_by(Lower("profile__name"))}
    )


def profile(request: SignedInRequest, profile_id: int) -> HttpResponse:
    snapshot = own_profile(request.user, profile_id).snapshots.latest()
    pinned, hidden = placements_of(snapshot.profile)
    context: dict[str, object] = {"hidden_clusters": list(clusters_by_id(hidden).values()), "can_place": True}
    template = "profiles/profile.html"
    if snapshot.profile.is_tracker:
        template = "trackers/tracker.html"
        context |= describe_verdicts(snapshot.profile)
    return _render_snapshot(request, template, snapshot, current_entries(snapshot), pinned, context)


def past_update(request: SignedInRequest, profile_id: int, snapshot_id: int) -> HttpResponse:
    snapshot = get_object_or_404(own_profile(request.user, profile_id).snapshots, pk=snapshot_id)
    return _render_snapshot(request, "profiles/past_update.html", snapshot, entries_of(snapshot), [], {})


def _render_snapshot(
    request: SignedInRequest,
    template: str,
    snapshot: Snapshot,
    entries: list[SnapshotEntry],
    pinned: list[int],
    context: dict[str, object],
) -> HttpResponse:
    rows = [
        Row(
            entry.cluster,
            state=entry.state,
            dropped_because=entry.get_reason_display(),
            new_stories=entry.new_stories,
            since=snapshot.seen_before,
            pinned=entry.cluster_id in pinned,
        )
        for entry in entries
    ]
    counts = {state: sum(row.state == state for row in rows) for state in State.values}
    matched = max(snapshot.matched, len(rows) - counts[State.DROPPED])
    summary = {"profile": snapshot.profile, "snapshot": snapshot, "counts": counts, "matched": matched}
    return render_rows(request, template, rows, latest_mark(), summary | context)


def history(request: SignedInRequest, profile_id: int) -> HttpResponse:
    shown = own_profile(request.user, profile_id)
    snapshots = _with_counts(shown.snapshots.all()).order_by("-pk")
    return render(request, "profiles/history.html", {"profile": shown, "snapshots": snapshots})


def _with_counts(snapshots: QuerySet[Snapshot]) -> QuerySet[Snapshot]:
    return snapshots.annotate(
        new=Count("entries", filter=Q(entries__state=State.NEW)),
        dropped=Count("entries", filter=Q(entries__state=State.DROPPED)),
        new_stories=Sum("entries__new_stories", default=0),
    )


def describe_verdicts(tracker: Profile) -> dict[str, object]:
    verdicts = verdicts_of(tracker)
    return {
        "can_judge": True,
        "relevant_ids": set(verdicts.relevant),
        "relevant_clusters": clusters_in_order(list(verdicts.relevant)),
        "rejected_clusters": clusters_in_order(verdicts.excluded[::-1]),
    }
