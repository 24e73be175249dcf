"""Ranks a profile's clusters and marks them against its last snapshot. Nothing is saved.

Marks tell of news. Whether there is any is decided by when stories arrived, since clusters also come and go through
splits, corrections, feedback and edits.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Min
from django.utils import timezone

from clustering.corrections.history import holding_editors_merges
from clustering.models import Cluster, Membership
from clustering.search import matching_clusters
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.models.anchors import heading_stories
from organizer.profiles.display import stored_entries
from organizer.profiles.ranking import find_matches, query_of, rank_clusters
from organizer.profiles.verdicts import Verdicts
from organizer.reading.watermarks import count_arrivals, latest_watermark

QUIET_AFTER = timedelta(days=2)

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

    @property
    def change_count(self) -> int:
        """How many rows it would mark as new, dropped or grown."""
        return sum(entry.state != State.KEPT or entry.new_stories > 0 for entry in self.entries)


def compare(
    profile: Profile, previous: Snapshot | None, verdicts: Verdicts, pinned: list[int], hidden: list[int]
) -> Update:
    now, watermark = timezone.now(), latest_watermark()
    placed = {*pinned, *hidden, *verdicts.excluded}
    earlier = entries_shown(previous) if previous else {}
    shown = pinned + [pk for pk in earlier if pk not in placed]
    matches = find_matches(profile, verdicts, shown)
    left_out = placed | _opened_after(watermark)
    ranked = pinned + [pk for pk in rank_clusters(profile, matches.relevance, now) if pk not in left_out]
    top = _choose_anchors(ranked[: max(profile.size, len(pinned))], matches.stories)
    arrivals = count_arrivals({*top, *shown}, previous.seen_through, watermark) if previous else {}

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
    leaving = [pk for pk in shown if pk not in top] if arrivals else []
    for pk, reason in _why_dropped(profile, leaving, matches.relevance, now).items():
        entries.append(_like(earlier[pk][0], State.DROPPED, reason))

    seen_before = previous.seen_through if previous else None
    snapshot = Snapshot(
        profile=profile, taken_at=now, matched=len(ranked), seen_before=seen_before, seen_through=watermark
    )
    return Update(snapshot, entries, previous, matches.terms, ranked, top, matches.has_older)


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
