"""A watermark is a membership id that stands for a moment: ids only grow, and a merge does not change them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, QuerySet

from clustering.database.prepared import prepared
from clustering.models import Membership


def latest_watermark() -> int:
    return next((pk for (pk,) in _last_membership()), 0)


@prepared
def _last_membership() -> QuerySet[Any]:
    return Membership.objects.order_by("-pk").values_list("pk")[:1]


def count_arrivals(cluster_ids: Iterable[int], after: int, through: int) -> dict[int, int]:
    arrived = Membership.objects.filter(cluster__in=cluster_ids, pk__gt=after, pk__lte=through)
    return dict(arrived.values_list("cluster").annotate(Count("pk")).order_by())
