"""A watermark is a membership id that stands for a moment: ids only grow, and a merge does not change them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Membership


def latest_watermark() -> int:
    return next((pk for (pk,) in _last_membership()), 0)


@prepared
def _last_membership() -> QuerySet[Any]:
    return Membership.objects.order_by("-pk").values_list("pk")[:1]


def count_arrivals(cluster_ids: Iterable[int], after: int, through: int) -> dict[int, int]:
    """How many of each cluster's stories arrived between two watermarks, for the clusters that have any.

    A story arrived when its main membership was made, wherever it has been moved or added since.
    """
    return dict(_arrivals(cluster_ids, after, through))


@prepared
def _arrivals(cluster_ids: Id, after: Id, through: Id) -> QuerySet[Any]:
    main = Membership.objects.filter(story=OuterRef("story"), main=True, pk__gt=after)
    arrived = Membership.objects.filter(Exists(main), cluster__in=cluster_ids, pk__gt=after, pk__lte=through)
    return arrived.values_list("cluster").annotate(Count("pk")).order_by()
