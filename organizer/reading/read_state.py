"""Which clusters a user has read, and how many stories they have gained since."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, survivor_id_of
from organizer.accounts.preferences import preferences_of, save_preferences
from organizer.models import ReadMark
from organizer.reading.membership_columns import membership_ids


@dataclass(frozen=True)
class ReadState:
    through: int
    new_stories: int


def read_states(user: User, cluster_ids: Collection[int]) -> dict[int, ReadState]:
    """The state of each of these clusters in which the user has seen at least one story."""
    watermarks = _watermarks(user, cluster_ids)
    return {
        cluster_id: ReadState(watermarks[cluster_id], len(arrived) - seen)
        for cluster_id, arrived in membership_ids(watermarks).items()
        if (seen := bisect_right(sorted(arrived), watermarks[cluster_id]))
    }


def _watermarks(user: User, cluster_ids: Collection[int]) -> dict[int, int]:
    watermarks = dict.fromkeys(cluster_ids, preferences_of(user).read_through)
    found = sorted(_stored_watermarks(user.pk, cluster_ids))
    # A cluster that was never opened itself inherits the latest watermark of one that it absorbed.
    watermarks.update((survivor_id, through) for through, _, survivor_id in found if survivor_id in watermarks)
    watermarks.update((cluster_id, through) for through, cluster_id, _ in found if cluster_id in watermarks)
    return {cluster_id: through for cluster_id, through in watermarks.items() if through}


@prepared
def _stored_watermarks(user_id: Id, cluster_ids: Id) -> QuerySet[Any]:
    stored = ReadMark.objects.filter(user=user_id, cluster__in=Cluster.objects.with_absorbed(cluster_ids))
    return stored.values_list("through", "cluster", survivor_id_of("cluster"))


@prepared
def _survivor_pairs(cluster_ids: Id) -> QuerySet[Any, Any]:
    return Cluster.objects.filter(pk__in=cluster_ids).survivor_pairs()


def mark_read(user: User, cluster_ids: Collection[int], through: int) -> None:
    """`through` is the watermark of the page that the user saw, so later arrivals stay new. It never moves back."""
    live_ids = {survivor_id for _, survivor_id in _survivor_pairs(cluster_ids)}
    watermarks = _watermarks(user, live_ids)
    _store(user, [cluster_id for cluster_id in live_ids if watermarks.get(cluster_id, 0) < through], through)


def mark_unread(user: User, cluster: Cluster) -> None:
    _store(user, [cluster.survivor_id], 0)


@transaction.atomic
def mark_all_read(user: User, through: int) -> None:
    save_preferences(user, read_through=max(through, preferences_of(user).read_through))
    user.read_marks.filter(through__lte=through).delete()


def _store(user: User, cluster_ids: list[int], through: int) -> None:
    ReadMark.objects.bulk_create(
        [ReadMark(user=user, cluster_id=cluster_id, through=through) for cluster_id in cluster_ids],
        update_conflicts=True,
        unique_fields=["user", "cluster"],
        update_fields=["through"],
    )
