from django.db.models import Max
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clustering.lookups import clusters_in_order
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.profiles.access import own_profile
from organizer.profiles.display import (
    Changes,
    VisibleEntry,
    count_changes,
    current_entries,
    entries_of,
    past_entries,
    visible_entries,
)
from organizer.profiles.forms import ProfileForm
from organizer.profiles.placements import placements_of, viewer_of
from organizer.profiles.updates import create_profile
from organizer.profiles.verdicts import verdicts_of
from organizer.reading.rows import list_clusters
from organizer.reading.views.lists import render_list
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import Viewer, VisibleCluster, chosen_clusters
from organizer.visibility.mutes import Mutes, mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.parameters import submitted


def profiles(request: SignedInRequest) -> HttpResponse:
    form = ProfileForm(submitted(request), instance=Profile(owner=request.user))
    if form.is_valid():
        return redirect(create_profile(form.instance))
    latest = Snapshot.objects.filter(profile__owner=request.user).values("profile").annotate(last=Max("pk"))
    snapshots = Snapshot.objects.filter(pk__in=latest.values("last")).select_related("profile")
    mutes = mutes_for(request)
    counted = {each: _changes(visible_entries(each, mutes)) for each in snapshots.order_by(Lower("profile__name"))}
    return render(request, "profiles/profiles.html", {"form": form, "snapshots": counted})


def profile(request: SignedInRequest, profile_id: int) -> HttpResponse:
    shown, mutes = own_profile(request.user, profile_id), mutes_for(request)
    snapshot, (_, hidden) = shown.snapshots.latest(), placements_of(shown)
    context: dict[str, object] = {"hidden_clusters": _chosen(hidden, mutes), "can_place": True}
    template = "profiles/profile.html"
    if shown.is_tracker:
        template = "trackers/tracker.html"
        context |= describe_verdicts(shown, mutes)
    entries = current_entries(snapshot, mutes)
    return _render_snapshot(request, template, snapshot, entries, viewer_of(shown, mutes), context)


def past_update(request: SignedInRequest, profile_id: int, snapshot_id: int) -> HttpResponse:
    snapshot = get_object_or_404(own_profile(request.user, profile_id).snapshots, pk=snapshot_id)
    mutes = mutes_for(request)
    entries = entries_of(snapshot, mutes)
    return _render_snapshot(request, "profiles/past_update.html", snapshot, entries, Viewer(mutes), {})


def _render_snapshot(
    request: SignedInRequest,
    template: str,
    snapshot: Snapshot,
    entries: list[SnapshotEntry],
    viewer: Viewer,
    context: dict[str, object],
) -> HttpResponse:
    listed = list_clusters([entry.cluster for entry in entries], viewer, latest_watermark())
    entry_of = {entry.cluster_id: entry for entry in entries}
    for row in listed.rows:
        entry = entry_of[row.cluster.pk]
        row.state, row.dropped_because = entry.state, entry.get_reason_display()
        row.new_stories, row.since = entry.new_stories, snapshot.seen_before
        row.pinned = row.cluster.pk in viewer.kept
    counts = count_changes([entry_of[row.cluster.pk] for row in listed.rows])
    matched = max(snapshot.matched, counts.new + counts.kept)
    summary = {"profile": snapshot.profile, "snapshot": snapshot, "counts": counts, "matched": matched}
    return render_list(request, template, listed, summary | context)


def history(request: SignedInRequest, profile_id: int) -> HttpResponse:
    shown, mutes = own_profile(request.user, profile_id), mutes_for(request)
    snapshots = {each: _changes(past_entries(each, mutes)) for each in shown.snapshots.order_by("-pk")}
    return render(request, "profiles/history.html", {"profile": shown, "snapshots": snapshots})


def _changes(entries: list[VisibleEntry]) -> Changes:
    return count_changes([entry for entry, _ in entries])


def describe_verdicts(tracker: Profile, mutes: Mutes) -> dict[str, object]:
    verdicts = verdicts_of(tracker)
    return {
        "can_judge": True,
        "relevant_ids": set(verdicts.relevant),
        "relevant_clusters": _chosen(list(verdicts.relevant), mutes),
        "rejected_clusters": _chosen(verdicts.excluded[::-1], mutes),
    }


def _chosen(cluster_ids: list[int], mutes: Mutes) -> list[VisibleCluster]:
    return list(chosen_clusters(clusters_in_order(cluster_ids), mutes).values())
