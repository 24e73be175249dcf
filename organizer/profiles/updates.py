"""Updating a profile: the only thing that moves its snapshot, and so its blue and red marks."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F
from django.forms import ModelForm

from clustering.engine.text.shortening import shorten
from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from clustering.search import every_cluster_id
from organizer.models import Example, Profile, Snapshot, SnapshotEntry
from organizer.models.profiles import MOST_COUNTED
from organizer.profiles.comparison import Update, compare
from organizer.profiles.display import stored_entries
from organizer.profiles.placements import copy_placements, place_cluster, placements_of, viewer_of
from organizer.profiles.ranking import query_of
from organizer.profiles.verdicts import examples_of, group_verdicts, save_examples, verdicts_of
from organizer.visibility.clusters import visible_clusters
from organizer.visibility.mutes import Mutes
from organizer.web.limits import check_room_for_profile

SNAPSHOTS_KEPT = 200

State = SnapshotEntry.State


def create_profile(profile: Profile, like: Profile | None = None, examples: Sequence[Example] = ()) -> Profile:
    """Save a new profile with its first snapshot, which is unmarked. It takes the pins and hides of `like`.

    A tracker needs `examples`.
    """
    pinned, hidden = placements_of(like) if like else ([], [])
    update = compare(profile, None, group_verdicts(examples), pinned, hidden)
    _count_older_matches(update, hidden)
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
        update_profile(profile, edited=True)
    return profile


def update_profile(profile: Profile, *, edited: bool = False) -> None:
    update, (_, hidden) = preview_update(profile, edited=edited), placements_of(profile)
    _count_older_matches(update, hidden)
    with transaction.atomic():
        # Of two updates at once only the first counts, or the second would wipe marks that nobody saw.
        if _lock_latest(profile) == update.previous:
            _save(update)
            for expired in profile.snapshots.order_by("-pk")[SNAPSHOTS_KEPT:]:
                expired.delete()


def redo_update(profile: Profile) -> None:
    """Update in place of the last update and keep its marks, which the owner may still be working through."""
    while True:
        update, excluded = preview_update(profile, edited=True), verdicts_of(profile).excluded
        with transaction.atomic():
            if (last := _lock_latest(profile)) == update.previous:
                if last.seen_before is not None or last.seen_through == update.snapshot.seen_through:
                    update.snapshot.seen_before = last.seen_before
                earlier = [(entry, pk) for entry, pk in stored_entries(last) if pk not in excluded]
                _save(replace(update, entries=_combine(earlier, update.entries)))
                last.delete()
                return


def preview_update(profile: Profile, *, edited: bool = False) -> Update:
    return compare(profile, profile.snapshots.latest(), verdicts_of(profile), *placements_of(profile), edited=edited)


def change_place(profile: Profile, cluster: Cluster, kind: str | None) -> bool:
    """Pin or hide a cluster, or with no kind undo that. Returns whether a hidden cluster has been brought back."""
    _, hidden = placements_of(profile)
    place_cluster(profile, cluster, kind)
    is_back = kind is None and cluster.survivor_id in hidden
    if is_back:
        _put_back(profile, cluster.survivor_id)
    return is_back


def _put_back(profile: Profile, cluster_id: int) -> None:
    """Give a cluster that an update left out its place in that update, unmarked, if it still matches.

    The last unmarked row makes room, and news that is waiting goes on waiting.
    """
    update, viewer = preview_update(profile), viewer_of(profile, Mutes.of(profile.owner))
    if cluster_id not in update.ranked:
        return
    better = set(update.ranked[: update.ranked.index(cluster_id)])
    with transaction.atomic():
        snapshot = _lock_latest(profile)
        rows = stored_entries(snapshot)
        if any(pk == cluster_id for _, pk in rows):
            return
        visible = visible_clusters(clusters_in_order([pk for _, pk in rows]), viewer)
        top = [(entry, pk) for entry, pk in rows if entry.state != State.DROPPED and pk in visible]
        spare = [pk for entry, pk in top if entry.state == State.KEPT and not (entry.new_stories or pk in viewer.kept)]
        making_room = spare[-1] if spare and len({pk for _, pk in top}) >= profile.size else None
        rows = [(entry, pk) for entry, pk in rows if pk != making_room]
        above = [place for place, (entry, pk) in enumerate(rows, 1) if pk in better and entry.state != State.DROPPED]
        entries = [entry for entry, _ in rows]
        entries.insert(max(above, default=0), SnapshotEntry(cluster_id=cluster_id, state=State.KEPT))
        snapshot.entries.all().delete()
        _save_entries(snapshot, entries)
        profile.snapshots.filter(pk=snapshot.pk).update(matched=F("matched") + 1)


def _combine(earlier: list[tuple[SnapshotEntry, int]], later: list[SnapshotEntry]) -> list[SnapshotEntry]:
    """The entries of two updates in a row, as if they had been one. `earlier` has the cluster that each leads to.

    The owner's own feedback is no news, so the later update drops no more clusters than it has new ones.
    """
    unmatched = {pk: entry for entry, pk in reversed(earlier)}
    leads_to = {entry.cluster_id: pk for entry, pk in earlier} | {pk: pk for _, pk in earlier}
    new_count = sum(entry.state == State.NEW for entry in later)
    displaced = [entry for entry in later if entry.state == State.DROPPED][::-1][:new_count]
    entries = []
    for entry in later:
        before = unmatched.pop(leads_to.get(entry.cluster_id, 0), None)
        if entry.state == State.DROPPED:
            if not any(entry is each for each in displaced) or (before and before.state == State.NEW):
                continue
        elif before:
            entry.state = State.NEW if before.state == State.NEW else State.KEPT
            entry.new_stories = before.new_stories + entry.new_stories if entry.state == State.KEPT else 0
        entries.append(entry)
    return entries + [entry for entry in reversed(unmatched.values()) if entry.state == State.DROPPED]


def _count_older_matches(update: Update, hidden: list[int]) -> None:
    """A query ranks only its newest matches. Counting the others is slow, so previews do without."""
    if update.has_older_matches:
        matching = every_cluster_id(query_of(update.snapshot.profile), MOST_COUNTED + len(hidden))
        update.snapshot.matched = min(len(matching.union(update.ranked).difference(hidden)), MOST_COUNTED)


def _lock_latest(profile: Profile) -> Snapshot:
    Profile.objects.select_for_update().filter(pk=profile.pk).first()
    return profile.snapshots.latest()


def _save(update: Update) -> None:
    update.snapshot.save()
    _save_entries(update.snapshot, update.entries)
    update.snapshot.profile.terms = update.terms
    Profile.objects.filter(pk=update.snapshot.profile_id).update(
        terms=update.terms,
        waiting=0,
        counted_through=update.snapshot.seen_through,
        counted_generation=update.generation,
    )


def _save_entries(snapshot: Snapshot, entries: list[SnapshotEntry]) -> None:
    """As new rows, since their ids give their order."""
    for entry in entries:
        entry.pk, entry.snapshot = None, snapshot
    SnapshotEntry.objects.bulk_create(entries)
