"""Which clusters a user has read, and how many stories they have gained since."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster
from organizer.accounts.preferences import preferences_of, save_preferences
from organizer.models import ReadMark
from organizer.reading.membership_columns import membership_ids


@dataclass(frozen=True)
class ReadState:
    through: int
    new_stories: int


def read_states(user: User, cluster_ids: Collection[int]) -> dict[int, ReadState]:
    """The state of each of these clusters in which the user has seen at least one story."""
    marks = _marks(user, cluster_ids)
    return {
        cluster_id: ReadState(marks[cluster_id], len(arrived) - seen)
        for cluster_id, arrived in membership_ids(marks).items()
        if (seen := bisect_right(sorted(arrived), marks[cluster_id]))
    }


def _marks(user: User, cluster_ids: Collection[int]) -> dict[int, int]:
    marks = dict.fromkeys(cluster_ids, preferences_of(user).read_through)
    found = sorted(_stored_marks(user.pk, cluster_ids))
    # A cluster that was never opened itself inherits the latest mark of one that it absorbed.
    marks.update((survivor, through) for through, _, survivor in found if survivor in marks)
    marks.update((cluster_id, through) for through, cluster_id, _ in found if cluster_id in marks)
    return {cluster_id: through for cluster_id, through in marks.items() if through}


@prepared
def _stored_marks(user_id: Id, cluster_ids: Id) -> QuerySet[Any]:
    with_absorbed = Cluster.objects.filter(Q(pk__in=cluster_ids) | Q(merged_into__in=cluster_ids))
    marks = ReadMark.objects.filter(user=user_id, cluster__in=with_absorbed)
    return marks.values_list("through", "cluster", "cluster__merged_into")


@prepared
def _survivors(cluster_ids: Id) -> QuerySet[Any]:
    return Cluster.objects.filter(pk__in=cluster_ids).values_list(Coalesce("merged_into", "pk"))


def mark_read(user: User, cluster_ids: Collection[int], through: int) -> None:
    """`through` is the mark of the page that the user saw, so later arrivals stay new. A mark never moves back."""
    live_ids = {pk for (pk,) in _survivors(cluster_ids)}
    marks = _marks(user, live_ids)
    _store(user, [cluster_id for cluster_id in live_ids if marks.get(cluster_id, 0) < through], through)


def mark_unread(user: User, cluster: Cluster) -> None:
    _store(user, [cluster.merged_into_id or cluster.pk], 0)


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
