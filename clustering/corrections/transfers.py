"""The steps that corrections use to move stories between clusters.

Each step saves a record of what it changed (a `Move`, a `Redirect` or a rule's id), which `undo_moves` reads.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from clustering.corrections.former_summaries import save_summaries
from clustering.corrections.history import Edit
from clustering.corrections.models import Move, Redirect
from clustering.models import Cluster, KeepApart, KeepTogether, Membership


def transfer(edit: Edit, targets: Mapping[Membership, Cluster]) -> None:
    """Move each membership to its target cluster, and stop the engine from merging source and target again.

    Memberships keep their ids, because readers' watermarks are such ids, and a moved story should not show as new. A
    cluster that loses its last main story is merged into the one where its stories went.
    """
    destinations = {member.cluster_id: target for member, target in targets.items()}
    edit.changed.update(destinations, [target.pk for target in targets.values()])
    save_summaries(edit, edit.changed)
    _move_memberships(edit, targets)
    emptied = destinations.keys() - with_main_stories(destinations)
    _move_memberships(
        edit, {member: destinations[member.cluster_id] for member in Membership.objects.filter(cluster__in=emptied)}
    )
    redirected = list(Cluster.objects.with_absorbed(emptied).survivor_pairs())
    Cluster.record_merges({source: destinations[source].pk for source in emptied})
    Redirect.objects.bulk_create(
        Redirect(correction=edit.correction, cluster_id=cluster, emptied_id=source) for cluster, source in redirected
    )

    rules = {(member.cluster_id, target.pk) for member, target in targets.items() if member.main}
    # A story that was moved out of a cluster earlier must stay apart from it, wherever the story goes now. An emptied
    # cluster needs no new rule for that, since the rules that name it also apply to its survivor.
    leaving = {each.story_id: to.pk for each, to in targets.items() if each.main and each.cluster_id not in emptied}
    moves = Move.objects.filter(story__in=leaving, main=True, correction__undone_at=None)
    earlier = list(moves.values_list("source_id", "story"))
    sources = Cluster.objects.filter(pk__in={source for source, _ in earlier if source})
    existing = set(sources.values_list("pk", flat=True))
    keep_apart(edit, rules | {(source, leaving[story]) for source, story in earlier if source in existing})


def drop_secondary(edit: Edit, members: Sequence[Membership]) -> None:
    """Delete these secondary memberships, and record them so that undo can create them again."""
    edit.changed.update(member.cluster_id for member in members)
    Move.objects.bulk_create(_move_of(edit, member) for member in members)
    Membership.objects.filter(pk__in=[member.pk for member in members]).delete()


def keep_apart(edit: Edit, pairs: Iterable[tuple[int, int]]) -> None:
    """Forbid the engine to merge each pair of clusters.

    The correction keeps the rules' ids, for undo to delete them.
    """
    rules = KeepApart.objects.bulk_create(
        KeepApart(cluster_id=one, other_id=other) for one, other in sorted(pairs) if one != other
    )
    edit.correction.details.setdefault("rules", []).extend(rule.pk for rule in rules)


def keep_together(cluster_ids: Collection[int]) -> None:
    """Keep these clusters' stories where they are. The engine would place one again if its text changed."""
    loose = Membership.objects.filter(cluster__in=cluster_ids, main=True, story__keep_together=None)
    KeepTogether.objects.bulk_create(KeepTogether(story_id=story) for story in loose.values_list("story", flat=True))


def with_main_stories(cluster_ids: Collection[int]) -> set[int]:
    """Those of the clusters that are the main cluster of at least one story."""
    return set(Membership.objects.filter(cluster__in=cluster_ids, main=True).values_list("cluster", flat=True))


def _move_memberships(edit: Edit, targets: Mapping[Membership, Cluster]) -> None:
    """Move the memberships, and record each move.

    A story can be in a cluster only once, so where two of its memberships would meet, a secondary one is deleted. A
    reprint that moves without its original stops counting as a reprint.
    """
    everywhere = Membership.objects.filter(story__in=[member.story_id for member in targets])
    present = {(each.story_id, each.cluster_id): each for each in everywhere}
    with_them = {(member.story_id, target) for member, target in targets.items() if member.main}
    dropped, moves, arriving = [], [], defaultdict(list)
    for member, target in targets.items():
        there = present.get((member.story_id, target.pk))
        if there:
            dropped.append(there if member.main else member)
        if member.main or not there:
            present[member.story_id, target.pk] = member
            arriving[target].append(member.pk)
            parted_from = None if (member.reprint_of_id, target) in with_them else member.reprint_of_id
            moves.append(_move_of(edit, member, parted_from))
    drop_secondary(edit, dropped)
    Move.objects.bulk_create(moves)
    for target, membership_ids in arriving.items():
        Membership.objects.filter(pk__in=membership_ids).update(cluster=target)
    parted = [move.membership_id for move in moves if move.parted_from_id]
    Membership.objects.filter(pk__in=parted).update(reprint_of=None)


def _move_of(edit: Edit, member: Membership, parted_from_id: int | None = None) -> Move:
    return Move(
        correction=edit.correction,
        story_id=member.story_id,
        membership_id=member.pk,
        main=member.main,
        source_id=member.cluster_id,
        parted_from_id=parted_from_id,
        reason={} if member.main else {"score": member.score, "terms": member.terms},
    )
