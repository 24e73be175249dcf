"""A watermark is a membership id that stands for a moment: ids only grow, and a merge does not change them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Membership
from organizer.visibility.mutes import Mutes
from organizer.visibility.stories import unmuted_stories


def latest_watermark() -> int:
    return next((pk for (pk,) in _last_membership()), 0)


@prepared
def _last_membership() -> QuerySet[Any]:
    return Membership.objects.order_by("-pk").values_list("pk")[:1]


def count_arrivals(cluster_ids: Iterable[int], after: int, through: int, mutes: Mutes | None = None) -> dict[int, int]:
    """How many of each cluster's stories arrived between two watermarks, for the clusters that have any.

    A story arrived when its main membership was made, wherever it has been moved or added since.
    """
    if not mutes:
        return dict(_arrival_counts(cluster_ids, after, through))
    arrived = list(_arrived_stories(cluster_ids, after, through))
    shown = unmuted_stories([story for _, story in arrived], mutes)
    return Counter(cluster_id for cluster_id, story in arrived if story in shown)


def _arrivals(cluster_ids: Id, after: Id, through: Id) -> QuerySet[Membership]:
    main = Membership.objects.filter(story=OuterRef("story"), main=True, pk__gt=after)
    return Membership.objects.filter(Exists(main), cluster__in=cluster_ids, pk__gt=after, pk__lte=through)


@prepared
def _arrival_counts(cluster_ids: Id, after: Id, through: Id) -> QuerySet[Any]:
    return _arrivals(cluster_ids, after, through).values_list("cluster").annotate(Count("pk")).order_by()


@prepared
def _arrived_stories(cluster_ids: Id, after: Id, through: Id) -> QuerySet[Any]:
    return _arrivals(cluster_ids, after, through).values_list("cluster", "story")
