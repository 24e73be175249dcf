from django.db.models import Count, Max, Q, QuerySet, Sum
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clustering.lookups import clusters_in_order
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.profiles.access import own_profile
from organizer.profiles.display import current_entries, entries_of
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
    shown, mutes = own_profile(request.user, profile_id), mutes_for(request)
    snapshot, (_, hidden) = shown.snapshots.latest(), placements_of(shown)
    context: dict[str, object] = {"hidden_clusters": _chosen(hidden, mutes), "can_place": True}
    template = "profiles/profile.html"
    if shown.is_tracker:
        template = "trackers/tracker.html"
        context |= describe_verdicts(shown, mutes)
    return _render_snapshot(request, template, snapshot, current_entries(snapshot), viewer_of(shown, mutes), context)


def past_update(request: SignedInRequest, profile_id: int, snapshot_id: int) -> HttpResponse:
    """It is a record of what the update held, so today's pins and hidden clusters do not change it."""
    snapshot = get_object_or_404(own_profile(request.user, profile_id).snapshots, pk=snapshot_id)
    viewer = Viewer(mutes_for(request))
    return _render_snapshot(request, "profiles/past_update.html", snapshot, entries_of(snapshot), viewer, {})


def _render_snapshot(
    request: SignedInRequest,
    template: str,
    snapshot: Snapshot,
    entries: list[SnapshotEntry],
    viewer: Viewer,
    context: dict[str, object],
) -> HttpResponse:
    listed = list_clusters([entry.cluster for entry in entries], viewer, latest_watermark())
    entry_of = {entry.cluster_id: entry for entry in entries if entry.cluster_id not in viewer.excluded}
    for row in listed.rows:
        entry = entry_of[row.cluster.pk]
        row.state, row.dropped_because = entry.state, entry.get_reason_display()
        row.new_stories, row.since = entry.new_stories, snapshot.seen_before
        row.pinned = row.cluster.pk in viewer.kept
    # A muted cluster still takes one of the top places, so it is counted here.
    counts = {state: sum(entry.state == state for entry in entry_of.values()) for state in State.values}
    matched = max(snapshot.matched, len(entry_of) - counts[State.DROPPED])
    summary = {"profile": snapshot.profile, "snapshot": snapshot, "counts": counts, "matched": matched}
    return render_list(request, template, listed, summary | context)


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
