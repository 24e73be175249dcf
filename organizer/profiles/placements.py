"""Pinning a cluster to a profile, and hiding one from it. Both follow merges."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, survivor_id_of
from organizer.models import Placement, Profile
from organizer.profiles.verdicts import verdicts_of
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes


def placements_of(profile: Profile) -> tuple[list[int], list[int]]:
    """The ids of the pinned and of the hidden clusters. When one of each have merged, the pin wins."""
    placed = _placed(profile.pk)
    pinned = dict.fromkeys(pk for pk, kind in placed if kind == Placement.Kind.PINNED)
    return list(pinned), list(dict.fromkeys(pk for pk, _ in placed if pk not in pinned))


def viewer_of(profile: Profile, mutes: Mutes) -> Viewer:
    """The owner's wishes for this profile. They apply at once, without waiting for an update."""
    pinned, hidden = placements_of(profile)
    return Viewer(mutes, kept=set(pinned), excluded={*hidden, *verdicts_of(profile).excluded}.difference(pinned))


@prepared
def _placed(profile_id: Id) -> QuerySet[Any]:
    return Placement.objects.filter(profile=profile_id).values_list(survivor_id_of("cluster"), "kind")


@transaction.atomic
def place_cluster(profile: Profile, cluster: Cluster, kind: str | None) -> None:
    """With no kind, the cluster goes back to being ranked like any other."""
    profile.placements.filter(cluster__in=Cluster.objects.with_absorbed([cluster.survivor_id])).delete()
    if kind:
        profile.placements.update_or_create(cluster_id=cluster.survivor_id, defaults={"kind": kind})
    # The number of waiting changes is now out of date, so the sweep should count it again.
    Profile.objects.filter(pk=profile.pk).update(counted_through=0)


def copy_placements(original: Profile, copy: Profile) -> None:
    Placement.objects.bulk_create(
        Placement(profile=copy, cluster_id=placement.cluster_id, kind=placement.kind)
        for placement in original.placements.all()
    )
