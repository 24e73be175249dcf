"""Updating a profile: the only thing that moves its snapshot, and so its blue and red marks."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction
from django.forms import ModelForm
from django.utils import timezone

from clustering.engine.text.shortening import shorten
from clustering.models import Cluster, survivor_id_of
from clustering.search import matching_clusters
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.profiles.display import combine_entries, entries_of
from organizer.profiles.placements import copy_placements, placements_of
from organizer.profiles.ranking import find_matches, query_of, rank_clusters
from organizer.profiles.verdicts import Verdicts, examples_of, group_verdicts, save_examples, verdicts_of
from organizer.reading.watermarks import count_arrivals, latest_watermark
from organizer.web.limits import check_room_for_profile

QUIET_AFTER = timedelta(days=2)
SNAPSHOTS_KEPT = 200

State = SnapshotEntry.State


@dataclass(frozen=True)
class Update:
    """An unsaved snapshot with its entries, and the snapshot that it was compared with."""

    snapshot: Snapshot
    entries: list[SnapshotEntry]
    previous: Snapshot | None
    terms: list[str]

    @property
    def change_count(self) -> int:
        """How many rows it would mark as new, dropped or grown."""
        return sum(entry.state != State.KEPT or entry.new_stories > 0 for entry in self.entries)


def create_profile(
    profile: Profile, like: Profile | None = None, examples: Mapping[int, bool] | None = None
) -> Profile:
    """Save a new profile with its first snapshot, which is unmarked. It takes the pins and hides of `like`.

    A tracker needs `examples`: whether each of some stories is relevant, by its id.
    """
    examples = examples or {}
    update = _compare(profile, None, group_verdicts(examples), *(placements_of(like) if like else ([], [])))
    with transaction.atomic():
        check_room_for_profile(profile.owner)
        profile.save()
        save_examples(profile, examples)
        _save(update)
        if like:
            copy_placements(like, profile)
    return profile


def duplicate_profile(original: Profile) -> Profile:
    name = f"{shorten(original.name, 90)} (copy)"
    settings = {field: getattr(original, field) for field in ("query", "size", "freshness", "breadth")}
    return create_profile(Profile(owner=original.owner, name=name, **settings), original, examples_of(original))


def save_edits(form: ModelForm[Profile]) -> Profile:
    """Every setting but the name changes what the profile ranks, so changing one also updates it."""
    profile = form.save()
    if set(form.changed_data) - {"name"}:
        update_profile(profile)
    return profile


def update_profile(profile: Profile) -> None:
    update = preview_update(profile)
    with transaction.atomic():
        # Of two updates at once only the first counts, or the second would wipe marks that nobody saw.
        if _lock_latest(profile) == update.previous:
            _save(update)
            for expired in profile.snapshots.order_by("-pk")[SNAPSHOTS_KEPT:]:
                expired.delete()


def redo_update(profile: Profile) -> None:
    """Update in place of the last update and keep its marks, which the owner may still be working through."""
    while True:
        update, excluded = preview_update(profile), verdicts_of(profile).excluded
        with transaction.atomic():
            if (last := _lock_latest(profile)) == update.previous:
                if last.seen_before is not None:
                    update.snapshot.seen_before = last.seen_before
                earlier = [entry for entry in entries_of(last) if entry.cluster.pk not in excluded]
                _save(replace(update, entries=combine_entries(earlier, update.entries)))
                last.delete()
                return


def preview_update(profile: Profile) -> Update:
    return _compare(profile, profile.snapshots.latest(), verdicts_of(profile), *placements_of(profile))


def _lock_latest(profile: Profile) -> Snapshot:
    Profile.objects.select_for_update().filter(pk=profile.pk).first()
    return profile.snapshots.latest()


def _compare(
    profile: Profile, previous: Snapshot | None, verdicts: Verdicts, pinned: list[int], hidden: list[int]
) -> Update:
    now, watermark = timezone.now(), latest_watermark()
    placed = {*pinned, *hidden, *verdicts.excluded}
    shown = pinned + [pk for pk in (clusters_shown(previous) if previous else []) if pk not in placed]
    relevance, terms = find_matches(profile, verdicts, shown)
    ranked = pinned + [pk for pk in rank_clusters(profile, relevance, now) if pk not in placed]
    top = ranked[: max(profile.size, len(pinned))]
    snapshot = Snapshot(profile=profile, taken_at=now, matched=len(ranked), seen_through=watermark)
    if previous is None:
        return Update(snapshot, [SnapshotEntry(cluster_id=pk, state=State.KEPT) for pk in top], None, terms)

    snapshot.seen_before = previous.seen_through
    gained = count_arrivals([pk for pk in top if pk in shown], previous.seen_through, watermark)
    entries = [
        SnapshotEntry(cluster_id=pk, state=State.KEPT if pk in shown else State.NEW, new_stories=gained.get(pk, 0))
        for pk in top
    ]
    reasons = _why_dropped(profile, [pk for pk in shown if pk not in top], relevance, now)
    entries += [SnapshotEntry(cluster_id=pk, state=State.DROPPED, reason=reason) for pk, reason in reasons.items()]
    return Update(snapshot, entries, previous, terms)


def clusters_shown(snapshot: Snapshot) -> list[int]:
    """The snapshot's top clusters by the ids that they have now, so that a merge is neither a drop nor news."""
    entries = snapshot.entries.exclude(state=State.DROPPED)
    return list(dict.fromkeys(entries.values_list(survivor_id_of("cluster"), flat=True)))


def _why_dropped(profile: Profile, cluster_ids: list[int], matching: Container[int], now: datetime) -> dict[int, str]:
    if not cluster_ids:
        return {}
    if not profile.is_tracker:
        # A query ranks only its newest matches, so an older cluster may still match without being among them.
        matching = matching_clusters(query_of(profile), cluster_ids)
    quiet = set(
        Cluster.objects.filter(pk__in=cluster_ids, last_published__lt=now - QUIET_AFTER).values_list("pk", flat=True)
    )

    def reason(cluster_id: int) -> str:
        if cluster_id not in matching:
            return SnapshotEntry.Reason.UNMATCHED
        if cluster_id in quiet and profile.freshness != Profile.Freshness.NONE:
            return SnapshotEntry.Reason.QUIET
        return SnapshotEntry.Reason.OUTRANKED

    return {cluster_id: reason(cluster_id) for cluster_id in cluster_ids}


def _save(update: Update) -> None:
    update.snapshot.save()
    for entry in update.entries:
        entry.snapshot = update.snapshot
    SnapshotEntry.objects.bulk_create(update.entries)
    update.snapshot.profile.terms = update.terms
    Profile.objects.filter(pk=update.snapshot.profile_id).update(
        terms=update.terms, waiting=0, counted_through=update.snapshot.seen_through
    )
