"""Which clusters a user's judgement of a cluster covers today, after its stories have moved.

Hiding a cluster, rejecting it and making it an example all judge the stories that it held then. The judgement holds
where most of them are, and for a part that is split off while they make up most of it. Strays carry it nowhere.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from clustering.corrections.models import Move
from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Membership

# Judged story ids, by the id of their main cluster.
type Parts = dict[int, list[int]]


class Judgement(NamedTuple):
    cluster_id: int | None  # as it was then
    story_ids: list[int]
    through: int  # the watermark then
    keeps_out: bool


def covered_parts(judgements: Sequence[Judgement]) -> list[Parts]:
    """For each judgement, the live clusters that it covers, with its stories in them."""
    cluster_of = dict(_main_clusters(story for each in judgements for story in each.story_ids))
    scattered = [_group(each.story_ids, cluster_of) for each in judgements]
    changed = [each for each, parts in zip(judgements, scattered, strict=True) if list(parts) != [each.cluster_id]]
    stories = {story for each in changed for story in each.story_ids if story in cluster_of}
    members = defaultdict(list)
    for cluster_id, membership_id in _main_memberships({cluster_of[story] for story in stories}):
        members[cluster_id].append(membership_id)
    survivors = dict(_survivors(each.cluster_id for each in changed if each.cluster_id))
    moved_by_editors = {story for (story,) in _moved_by_editors(stories)}
    return [
        parts
        if list(parts) == [each.cluster_id]
        else _covered(each, parts, survivors.get(each.cluster_id), members, moved_by_editors)
        for each, parts in zip(judgements, scattered, strict=True)
    ]


def still_judged(parts: Parts, cluster_ids: Collection[int]) -> list[int]:
    """The stories that stay judged when a judgement is taken back for these clusters.

    Strays go too. Left alone, they would be all that is judged, and so bring the judgement to their clusters.
    """
    return [story for cluster_id, stories in parts.items() if cluster_id not in cluster_ids for story in stories]


def _covered(
    judgement: Judgement,
    parts: Parts,
    address: int | None,
    members: Mapping[int, list[int]],
    moved_by_editors: set[int],
) -> Parts:
    if not parts:
        return {address: []} if address else {}

    def votes(cluster_id: int) -> tuple[int, bool]:
        # The engine may leave the address to a part that grew later. An editor's move never takes a judgement from it.
        abstaining = moved_by_editors if address in parts and cluster_id != address else set()
        return len(set(parts[cluster_id]) - abstaining), cluster_id == address

    def may_hold(cluster_id: int) -> bool:
        stories = parts[cluster_id]
        if not judgement.keeps_out or cluster_id == judgement.cluster_id:
            return True
        # A merge says that the two are one event. An editor's move of a lone story says too little to hide another.
        is_merged = cluster_id == address and (len(stories) > 1 or stories[0] not in moved_by_editors)
        return is_merged or 2 * len(stories) >= sum(pk <= judgement.through for pk in members[cluster_id])

    def is_split_off(cluster_id: int) -> bool:
        count = len(parts[cluster_id])
        # A lone story that leaves an example was most likely on something else.
        return 2 * count > len(members[cluster_id]) and (judgement.keeps_out or count > 1 or cluster_id == address)

    home = next((pk for pk in (max(parts, key=votes), address) if pk in parts and may_hold(pk)), None)
    return {pk: stories for pk, stories in parts.items() if pk == home or is_split_off(pk)}


def _group(story_ids: list[int], cluster_of: Mapping[int, int]) -> Parts:
    parts: Parts = {}
    for story in story_ids:
        if story in cluster_of:
            parts.setdefault(cluster_of[story], []).append(story)
    return parts


@prepared
def _main_clusters(story_ids: Id) -> QuerySet[Any]:
    return Membership.objects.filter(story__in=story_ids, main=True).values_list("story", "cluster")


@prepared
def _main_memberships(cluster_ids: Id) -> QuerySet[Any]:
    return Membership.objects.filter(cluster__in=cluster_ids, main=True).values_list("cluster", "pk")


@prepared
def _survivors(cluster_ids: Id) -> QuerySet[Any, Any]:
    return Cluster.objects.filter(pk__in=cluster_ids).survivor_pairs()


@prepared
def _moved_by_editors(story_ids: Id) -> QuerySet[Any]:
    return Move.objects.filter(story__in=story_ids, main=True).values_list("story")
