"""Ranks a profile's clusters and marks them against its last snapshot. Nothing is saved.

Marks tell of news. Whether there is any is decided by when stories arrived, since clusters also come and go through
splits, corrections, feedback and edits.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import batched

from django.db.models import Min
from django.utils import timezone

from clustering.corrections.history import holding_editors_merges
from clustering.lookups import clusters_in_order, current_generation
from clustering.models import Cluster, Membership
from clustering.search import matching_clusters
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.models.anchors import heading_stories
from organizer.profiles.display import stored_entries
from organizer.profiles.ranking import find_matches, query_of, rank_clusters
from organizer.profiles.verdicts import Verdicts
from organizer.reading.watermarks import count_arrivals, latest_watermark
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.visibility.mutes import Mutes

QUIET_AFTER = timedelta(days=2)
CLUSTERS_READ_AT_ONCE = 50

State = SnapshotEntry.State


@dataclass(frozen=True)
class Update:
    """An unsaved snapshot with its entries, and the snapshot that it was compared with."""

    snapshot: Snapshot
    entries: list[SnapshotEntry]
    previous: Snapshot | None
    terms: list[str]
    ranked: list[int]  # every cluster that was ranked, best first
    top: dict[int, int | None]  # the anchor of each top cluster, best first
    has_older_matches: bool  # than those that were ranked
    change_count: int  # the rows that its owner would see marked as new, dropped or grown
    generation: int  # of the clusters that were ranked


def compare(
    profile: Profile,
    previous: Snapshot | None,
    verdicts: Verdicts,
    pinned: list[int],
    hidden: list[int],
    *,
    edited: bool = False,
) -> Update:
    """`edited` says that the owner has asked for another ranking, so what it displaces has not dropped."""
    now, generation, watermark = timezone.now(), current_generation() or 0, latest_watermark()
    viewer = Viewer(Mutes.of(profile.owner), kept=pinned)
    placed = {*pinned, *hidden, *verdicts.excluded}
    earlier = entries_shown(previous) if previous else {}
    shown = pinned + [pk for pk in earlier if pk not in placed]
    matches = find_matches(profile, verdicts, shown)
    left_out = placed | _opened_after(watermark)
    ranked = pinned + [pk for pk in rank_clusters(profile, matches.relevance, now) if pk not in left_out]
    size, since = max(profile.size, len(pinned)), previous.seen_through if previous else watermark
    best = _fill_places(ranked, size, viewer)
    arrivals = count_arrivals({*best, *shown}, since, watermark)
    unranked = [pk for pk in shown if pk not in ranked]
    moved_to = _clusters_of_anchors({pk: earlier[pk][0] for pk in unranked})
    if previous and not (arrivals or edited):
        # Without news, old clusters do not displace the stories that the owner has seen.
        seen = {*shown, *moved_to.values()}
        best = sorted(_fill_places(sorted(ranked, key=lambda pk: pk not in seen), size, viewer), key=ranked.index)
    top = _choose_anchors(best, matches.stories)

    entries, corrected = [], holding_editors_merges(top)
    for pk, anchor_id in top.items():
        # The clusters that an editor has merged keep their own entries, so that an undo parts them again.
        parts = [_like(entry) for entry in earlier.get(pk, [])] if pk in corrected else []
        first, *others = parts or [SnapshotEntry(cluster_id=pk, anchor_id=anchor_id, state=State.KEPT)]
        if pk in shown:
            first.new_stories = arrivals.get(pk, 0)
        elif pk in arrivals:
            first.state = State.NEW
        entries += [first, *others]
    leaving = [pk for pk in shown if pk not in top]
    if not arrivals:
        # What the owner has displaced by an edit or a pin has not dropped. Nor has a story that is in another row.
        leaving = [] if edited else [pk for pk in unranked if moved_to.get(pk) not in top]
    for pk, reason in _why_dropped(profile, leaving, matches.relevance, now).items():
        entries.append(_like(earlier[pk][0], State.DROPPED, reason))

    seen_before = previous.seen_through if previous else None
    snapshot = Snapshot(
        profile=profile, taken_at=now, matched=len(ranked), seen_before=seen_before, seen_through=watermark
    )
    marked = [*count_arrivals(top.keys() & arrivals, since, watermark, viewer.mutes), *leaving]
    change_count = sum(is_visible for _, is_visible in _with_visibility(marked, viewer))
    return Update(snapshot, entries, previous, matches.terms, ranked, top, matches.has_older, change_count, generation)


def _clusters_of_anchors(entries: Mapping[int, SnapshotEntry]) -> dict[int, int]:
    """Under the same keys, the cluster that each entry's best matching story is in today."""
    members = Membership.objects.filter(story__in=[entry.anchor_id for entry in entries.values()], main=True)
    cluster_of = dict(members.values_list("story", "cluster"))
    return {pk: cluster_of[entry.anchor_id] for pk, entry in entries.items() if entry.anchor_id in cluster_of}


def _fill_places(ranked: list[int], size: int, viewer: Viewer) -> list[int]:
    """A muted cluster takes no place. The best few are listed all the same, for a reader who turns the mutes off."""
    listed, counts = [], {True: 0, False: 0}
    for pk, is_visible in _with_visibility(ranked, viewer):
        counts[is_visible] += 1
        if counts[is_visible] <= size:
            listed.append(pk)
        if counts[True] == size:
            break
    return listed


def _with_visibility(cluster_ids: Iterable[int], viewer: Viewer) -> Iterator[tuple[int, bool]]:
    for batch in batched(cluster_ids, CLUSTERS_READ_AT_ONCE, strict=False):
        visible = visible_clusters(clusters_in_order(batch), viewer) if viewer.mutes else batch
        yield from ((pk, pk in visible) for pk in batch)


def entries_shown(snapshot: Snapshot) -> dict[int, list[SnapshotEntry]]:
    """The snapshot's top entries by the cluster that each leads to now, so that a merge is neither a drop nor news."""
    shown = defaultdict(list)
    for entry, cluster_id in stored_entries(snapshot):
        if entry.state != State.DROPPED:
            shown[cluster_id].append(entry)
    return dict(shown)


def _like(entry: SnapshotEntry, state: str = State.KEPT, reason: str = "") -> SnapshotEntry:
    return SnapshotEntry(cluster_id=entry.cluster_id, anchor_id=entry.anchor_id, state=state, reason=reason)


def _opened_after(watermark: int) -> set[int]:
    """Clusters that arrive while a profile is being ranked wait for the next update, which can mark them."""
    grown = Membership.objects.filter(pk__gt=watermark).values("cluster")
    firsts = Membership.objects.filter(cluster__in=grown).values("cluster").annotate(first=Min("pk"))
    return set(firsts.filter(first__gt=watermark).values_list("cluster", flat=True))


def _choose_anchors(cluster_ids: list[int], matching: Mapping[int, list[int]]) -> dict[int, int | None]:
    """Each cluster's best matching story of its own, or else the one that heads it."""
    own = set(Membership.objects.filter(cluster__in=cluster_ids, main=True).values_list("cluster", "story"))
    heading = heading_stories(cluster_ids)
    return {
        pk: next((story for story in matching.get(pk, []) if (pk, story) in own), heading.get(pk)) for pk in cluster_ids
    }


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
