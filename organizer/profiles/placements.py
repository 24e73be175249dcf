"""Pinning a cluster to a profile, and hiding one from it. Both follow merges."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster
from organizer.models import Placement, Profile


def placements_of(profile: Profile) -> tuple[list[int], list[int]]:
    """The ids of the pinned and of the hidden clusters. When one of each have merged, the pin wins."""
    placed = _placed(profile.pk)
    pinned = dict.fromkeys(pk for pk, kind in placed if kind == Placement.Kind.PINNED)
    return list(pinned), list(dict.fromkeys(pk for pk, _ in placed if pk not in pinned))


@prepared
def _placed(profile_id: Id) -> QuerySet[Any]:
    return Placement.objects.filter(profile=profile_id).values_list(Coalesce("cluster__merged_into", "cluster"), "kind")


@transaction.atomic
def place_cluster(profile: Profile, cluster: Cluster, kind: str | None) -> None:
    """With no kind, the cluster goes back to being ranked like any other."""
    live_id = cluster.merged_into_id or cluster.pk
    profile.placements.filter(Q(cluster=live_id) | Q(cluster__merged_into=live_id)).delete()
    if kind:
        profile.placements.update_or_create(cluster_id=live_id, defaults={"kind": kind})
    Profile.objects.filter(pk=profile.pk).update(counted_through=0)


def copy_placements(original: Profile, copy: Profile) -> None:
    Placement.objects.bulk_create(
        Placement(profile=copy, cluster_id=placement.cluster_id, kind=placement.kind)
        for placement in original.placements.all()
    )
