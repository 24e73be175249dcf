"""Undoes a correction of memberships, whatever the engine has done since.

The stories that it moved go back, with any reprints that they have gained. Other later arrivals stay where they are.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import Q

from clustering.corrections.errors import ConflictError
from clustering.corrections.history import Edit, active_corrections, require_latest
from clustering.corrections.models import Correction, Move
from clustering.corrections.transfers import keep_together, with_main_stories
from clustering.models import Cluster, KeepApart, KeepTogether, Membership
from scraper.models import Story


def undo_moves(edit: Edit) -> None:
    correction = edit.correction
    moves = list(correction.moves.order_by("pk"))
    if not moves:
        raise ConflictError("Its stories have been deleted.")
    sources = {move.source_id for move in moves if move.source_id}
    stories = {story for move in moves for story in (move.story_id, move.parted_from_id) if story}
    require_latest(correction, active_corrections().filter(moves__story__in=stories))
    require_latest(correction, active_corrections().filter(redirects__cluster__in=sources))

    restored = _restore_emptied(correction, {move.source_id for move in moves if move.main and move.source_id})
    origins = dict(Cluster.objects.filter(pk__in=sources).survivor_pairs())
    if any(move.main and move.source_id not in origins for move in moves):
        raise ConflictError("The cluster that the stories came from has been deleted.")
    Membership.objects.filter(pk__in=[move.membership_id for move in moves if not move.source_id]).delete()
    edit.changed.update(survivor for _, survivor in correction.clusters.all().survivor_pairs())
    returning = [move for move in moves if move.source_id in origins]
    left = _move_back(returning, origins)
    _rejoin_originals([move for move in returning if move.parted_from_id])
    _restore_secondary([move for move in returning if not move.main], origins)
    emptied = left.keys() - with_main_stories(left)
    require_latest(correction, active_corrections().filter(moves__source_id__in=emptied))
    _move_secondary(emptied, left)
    Cluster.record_merges({cluster: left[cluster] for cluster in emptied})
    edit.changed.update(left, origins.values())
    Membership.drop_duplicates(edit.changed)

    # By undoing a merge, the editor says that the restored cluster is a separate event, so its rule is kept.
    KeepApart.objects.filter(pk__in=correction.details.get("rules", [])).exclude(cluster__in=restored).delete()
    _update_keep_together(edit.changed)


def _restore_emptied(correction: Correction, refilled: Collection[int]) -> set[int]:
    """Make the clusters that the correction emptied live again, with those merged into them. Returns their ids."""
    redirected = defaultdict(list)
    for emptied, cluster in correction.redirects.filter(emptied__in=refilled).values_list("emptied", "cluster"):
        redirected[emptied].append(cluster)
    for emptied, absorbed in redirected.items():
        Cluster.undo_merge(emptied, absorbed)
    return set(redirected)


def _move_back(moves: Sequence[Move], origins: Mapping[int, int]) -> dict[int, int]:
    """Move the memberships back, with any reprints that their stories have gained.

    Returns a map from each cluster that lost stories to the cluster that received them.
    """
    by_origin = defaultdict(list)
    for move in moves:
        by_origin[origins[move.source_id or 0]].append(move)
    left: dict[int, int] = {}
    for origin, group in sorted(by_origin.items(), key=lambda item: -len(item[1])):
        moved = Q(pk__in=[move.membership_id for move in group])
        gained = Q(reprint_of__in=[move.story_id for move in group if move.main])
        members = Membership.objects.filter(moved | gained).exclude(cluster=origin)
        left = dict.fromkeys(members.values_list("cluster", flat=True), origin) | left
        members.update(cluster=origin)
    return left


def _rejoin_originals(moves: Sequence[Move]) -> None:
    """Make each reprint that was parted from its original count as a reprint again, if they now share a cluster."""
    for move in moves:
        member = Membership.objects.get(pk=move.membership_id)
        original = Membership.objects.filter(story=move.parted_from_id, main=True, reprint_of=None).first()
        if original and original.cluster_id == member.cluster_id:
            copies = Membership.objects.filter(Q(pk=member.pk) | Q(reprint_of=member.story_id))
            copies.update(reprint_of=original.story_id)


def _restore_secondary(moves: Sequence[Move], origins: Mapping[int, int]) -> None:
    """Create the secondary memberships again that the correction deleted, or that a later merge did as duplicates."""
    present = Membership.objects.in_bulk([move.membership_id for move in moves])
    published = dict(Story.objects.filter(pk__in=[move.story_id for move in moves]).values_list("pk", "published"))
    Membership.objects.bulk_create(
        Membership(
            pk=move.membership_id,
            cluster_id=origins[move.source_id or 0],
            story_id=move.story_id,
            main=False,
            published=published[move.story_id],
            **move.reason,
        )
        for move in moves
        if move.membership_id not in present
    )


def _move_secondary(emptied: Collection[int], destinations: Mapping[int, int]) -> None:
    """Move the secondary memberships out of the emptied clusters, which are about to be merged."""
    for member in Membership.objects.filter(cluster__in=emptied):
        member.cluster_id = destinations[member.cluster_id]
        if Membership.objects.filter(story=member.story_id, cluster=member.cluster_id).exists():
            member.delete()
        else:
            member.save(update_fields=["cluster"])


def _update_keep_together(cluster_ids: Collection[int]) -> None:
    """Keep together the stories of the clusters that a `KeepApart` rule still names, and free those of the others."""
    survivor_of = dict(Cluster.objects.with_absorbed(cluster_ids).survivor_pairs())
    rules = KeepApart.objects.filter(Q(cluster__in=survivor_of) | Q(other__in=survivor_of)).values_list(
        "cluster", "other"
    )
    ruled = {survivor_of[cluster] for rule in rules for cluster in rule if cluster in survivor_of}
    keep_together(ruled)
    free = Membership.objects.filter(cluster__in=set(cluster_ids) - ruled, main=True)
    KeepTogether.objects.filter(story__in=free.values("story")).delete()
