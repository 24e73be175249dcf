"""Pinning a cluster to a profile, and hiding one from it."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Membership
from organizer.models import Placement, Profile
from organizer.models.anchors import chosen_cluster_id, heading_stories
from organizer.profiles.judgements import Judgement, Parts, covered_parts, still_judged
from organizer.profiles.verdicts import verdicts_of
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes

Kind = Placement.Kind


def placements_of(profile: Profile) -> tuple[list[int], list[int]]:
    """The ids of the pinned and of the hidden clusters. When one of each have merged, the pin wins."""
    pins, hides = _read_placements(profile)
    pinned = dict.fromkeys(pins.values())
    return list(pinned), list(dict.fromkeys(pk for parts in hides.values() for pk in parts if pk not in pinned))


def viewer_of(profile: Profile, mutes: Mutes) -> Viewer:
    """The owner's wishes for this profile. They apply at once, without waiting for an update."""
    pinned, hidden = placements_of(profile)
    return Viewer(mutes, kept=set(pinned), excluded={*hidden, *verdicts_of(profile).excluded}.difference(pinned))


@transaction.atomic
def place_cluster(profile: Profile, cluster: Cluster, kind: str | None) -> None:
    """With no kind, the cluster goes back to being ranked like any other."""
    # The number of waiting changes is now out of date, so the sweep should count it again. This also locks the profile.
    Profile.objects.filter(pk=profile.pk).update(counted_through=0)
    cluster_id = cluster.survivor_id
    unpin(profile, [cluster_id])
    _unhide(profile, cluster_id)
    if kind == Kind.PINNED:
        anchor_id = heading_stories([cluster_id]).get(cluster_id)
        profile.placements.create(kind=kind, cluster_id=cluster_id, anchor_id=anchor_id)
    elif kind == Kind.HIDDEN:
        stories = list(Membership.objects.filter(cluster=cluster_id, main=True).values_list("story", flat=True))
        profile.placements.create(kind=kind, cluster_id=cluster_id, stories=stories, through=latest_watermark())


def unpin(profile: Profile, cluster_ids: Collection[int]) -> None:
    pins, _ = _read_placements(profile)
    profile.placements.filter(pk__in=[pk for pk, cluster_id in pins.items() if cluster_id in cluster_ids]).delete()


def copy_placements(original: Profile, copy: Profile) -> None:
    placements = list(original.placements.all())
    for placement in placements:
        placement.pk, placement.profile = None, copy
    Placement.objects.bulk_create(placements)


def _unhide(profile: Profile, cluster_id: int) -> None:
    """If a hidden cluster has been split, its other parts stay hidden."""
    _, hides = _read_placements(profile)
    for pk, parts in hides.items():
        if cluster_id not in parts:
            continue
        if remaining := still_judged(parts, [cluster_id]):
            profile.placements.filter(pk=pk).update(stories=remaining)
        else:
            profile.placements.filter(pk=pk).delete()


def _read_placements(profile: Profile) -> tuple[dict[int, int], dict[int, Parts]]:
    """By the placements' ids: the cluster that each pin leads to, and those that each hiding covers."""
    pins, hides = {}, {}
    for pk, kind, pinned_id, cluster_id, stories, through in _placed(profile.pk):
        if kind == Kind.PINNED:
            pins[pk] = pinned_id
        else:
            hides[pk] = Judgement(cluster_id, stories, through, keeps_out=True)
    return pins, dict(zip(hides, covered_parts(list(hides.values())), strict=True))


@prepared
def _placed(profile_id: Id) -> QuerySet[Any]:
    placements = Placement.objects.filter(profile=profile_id)
    return placements.values_list("pk", "kind", chosen_cluster_id(), "cluster", "stories", "through")
