"""Which clusters a user has read, and how many stories they have gained since.

Reading is recorded story by story, so that it holds through every merge, split and move.
"""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.db.models import BooleanField, Case, Count, ExpressionWrapper, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Membership
from organizer.accounts.preferences import preferences_of, save_preferences
from organizer.models import ReadMark
from organizer.reading.membership_columns import Joined
from organizer.visibility.mutes import Mutes
from organizer.visibility.stories import unmuted_stories
from organizer.web.transactions import impatient_transaction

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadState:
    read_stories: int
    # Muted ones do not count, since the reader would find nothing new.
    new_stories: int


def read_states(user: User, cluster_ids: Collection[int], mutes: Mutes) -> dict[int, ReadState]:
    """The state of each of these clusters in which the user has read at least one story."""
    begun = {}
    for cluster_id, total, joined in _unread_by_cluster(user.pk, preferences_of(user).read_through, cluster_ids):
        unread = orjson.loads(f"[{joined or ''}]")
        if len(unread) < total:
            begun[cluster_id] = total - len(unread), unread
    shown = unmuted_stories([pk for _, unread in begun.values() for pk in unread], mutes)
    return {pk: ReadState(read, len(shown.intersection(unread))) for pk, (read, unread) in begun.items()}


def read_clusters(user: User, cluster_ids: Collection[int], mutes: Mutes) -> set[int]:
    """Those of the clusters that hold nothing new."""
    return {pk for pk, state in read_states(user, cluster_ids, mutes).items() if not state.new_stories}


def read_in_order(user: User, cluster_id: int) -> list[int]:
    """The ids of the cluster's memberships that the user has read, the first read first."""
    return [pk for _, pk in sorted(_read(user.pk, preferences_of(user).read_through, cluster_id))]


def mark_read(user: User, cluster_ids: Collection[int], through: int) -> None:
    """`through` is the watermark of the page that the user saw, so later arrivals stay new."""
    _store(user, _unread_through(user, cluster_ids, through), read=True)


def mark_opened(user: User, cluster_id: int, through: int) -> bool:
    """As `mark_read`, but a page is not held up for it. False if the database could not be written."""
    if unread := _unread_through(user, [cluster_id], through):
        try:
            with impatient_transaction():
                _store(user, unread, read=True)
        except DatabaseError as error:
            logger.warning("Cluster %s could not be marked read: %s", cluster_id, error)
            return False
    return True


def mark_unread(user: User, cluster: Cluster) -> None:
    _store(user, list(Membership.objects.filter(cluster=cluster.survivor_id).values_list("pk", "story")), read=False)


@transaction.atomic
def mark_all_read(user: User, through: int) -> None:
    save_preferences(user, read_through=max(through, preferences_of(user).read_through))
    user.read_marks.filter(membership__lte=through).delete()


def _unread_through(user: User, cluster_ids: Collection[int], through: int) -> list[tuple[int, int]]:
    live_ids = {survivor_id for _, survivor_id in _survivor_pairs(cluster_ids)}
    unread = _unread(user.pk, preferences_of(user).read_through, live_ids)
    return [(pk, story_id) for pk, story_id in unread if pk <= through]


def _store(user: User, members: list[tuple[int, int]], read: bool) -> None:
    """Sorted, so that two requests lock the same rows in the same order."""
    ReadMark.objects.bulk_create(
        [ReadMark(user=user, membership_id=pk, story_id=story_id, read=read) for pk, story_id in sorted(members)],
        update_conflicts=True,
        unique_fields=["user", "membership"],
        update_fields=["read"],
    )


def _members(user_id: Id, read_through: Id, cluster_ids: Id) -> QuerySet[Any]:
    """The clusters' memberships, on which `is_read` and the id of the `mark` can be asked for."""
    mark = ReadMark.objects.filter(user=user_id, membership=OuterRef("pk"))
    by_default = ExpressionWrapper(Q(pk__lte=read_through), BooleanField())
    return Membership.objects.filter(cluster__in=cluster_ids).alias(
        is_read=Coalesce(Subquery(mark.values("read")), by_default), mark=Subquery(mark.values("pk"))
    )


@prepared
def _unread_by_cluster(user_id: Id, read_through: Id, cluster_ids: Id) -> QuerySet[Any]:
    by_cluster = _members(user_id, read_through, cluster_ids).values_list("cluster")
    unread = Joined(Case(When(is_read=False, then="story")))
    rows: QuerySet[Any] = by_cluster.annotate(total=Count("pk"), unread=unread)
    return rows


@prepared
def _unread(user_id: Id, read_through: Id, cluster_ids: Id) -> QuerySet[Any]:
    return _members(user_id, read_through, cluster_ids).filter(is_read=False).values_list("pk", "story")


@prepared
def _read(user_id: Id, read_through: Id, cluster_id: Id) -> QuerySet[Any]:
    return _members(user_id, read_through, cluster_id).filter(is_read=True).values_list(Coalesce("mark", 0), "pk")


@prepared
def _survivor_pairs(cluster_ids: Id) -> QuerySet[Any, Any]:
    return Cluster.objects.filter(pk__in=cluster_ids).survivor_pairs()
