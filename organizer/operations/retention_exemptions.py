"""What retention never removes: whatever is starred, filed, pinned, tracked or corrected."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from clustering.corrections.models import Correction, Move
from clustering.models import Cluster, KeepApart, KeepTogether, Link, Membership
from organizer.models import Example, FolderItem, Placement, SnapshotEntry, Star
from scraper.models import Arrival

# Each is a set of rows, with the field in which a row names the story or cluster that it exempts.
Exemptions = list[tuple[QuerySet[Any], str]]

STORY_EXEMPTIONS: Exemptions = [
    (Star.objects.all(), "story"),
    (FolderItem.objects.all(), "story"),
    (FolderItem.objects.all(), "anchor"),
    (Example.objects.all(), "story"),
    (KeepTogether.objects.all(), "story"),
    (Move.objects.all(), "story"),
    # Still to be clustered again, or set aside.
    (Arrival.objects.all(), "story"),
]
CLUSTER_EXEMPTIONS: Exemptions = [
    (FolderItem.objects.all(), "cluster"),
    (Placement.objects.filter(kind=Placement.Kind.PINNED), "cluster"),
    # All that a tracker has shown. A tracker is a profile without a query.
    (SnapshotEntry.objects.filter(snapshot__profile__query=""), "cluster"),
    (Membership.objects.filter(story__examples__relevant=True), "cluster"),
    # A filed or pinned cluster may have gone with its anchor.
    (Membership.objects.filter(main=True, story__in=FolderItem.objects.values("anchor")), "cluster"),
    (Membership.objects.filter(main=True, story__in=Placement.objects.values("anchor")), "cluster"),
    (Correction.clusters.through.objects.all(), "cluster"),
    (Cluster.objects.filter(Q(renamed=True) | Q(topic_fixed=True) | Q(topic__curated=True)), "pk"),
    (KeepApart.objects.all(), "cluster"),
    (KeepApart.objects.all(), "other"),
    (Link.objects.all(), "origin"),
    (Link.objects.all(), "target"),
]


def exempt_stories(story_ids: Collection[int]) -> set[int]:
    return _exempt_ids(STORY_EXEMPTIONS, story_ids)


def exempt_clusters(cluster_ids: Collection[int]) -> set[int]:
    """These keep all their stories. What exempts a cluster also exempts the one that it was merged into."""
    survivor_of = dict(Cluster.objects.with_absorbed(cluster_ids).survivor_pairs())
    return {survivor_of[pk] for pk in _exempt_ids(CLUSTER_EXEMPTIONS, list(survivor_of))}


def _exempt_ids(exemptions: Exemptions, ids: Collection[int]) -> set[int]:
    kept: set[int] = set()
    for rows, field in exemptions:
        kept.update(rows.filter(**{f"{field}__in": ids}).order_by().values_list(field, flat=True))
    return kept
