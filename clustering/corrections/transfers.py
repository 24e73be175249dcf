"""The steps from which every correction of memberships is made. Each notes what undo will need."""

from collections.abc import Collection, Iterable, Sequence

from clustering.corrections.history import Edit, family_of
from clustering.corrections.models import Move, Redirect
from clustering.corrections.subjects import read_members
from clustering.models import Cluster, KeepApart, KeepTogether, Membership


def transfer(edit: Edit, members: Sequence[Membership], target: Cluster) -> None:
    """Memberships keep their ids, which are readers' marks. A cluster left without a story of its own is merged."""
    sources = {member.cluster_id for member in members}
    edit.changed.update(sources, [target.pk])
    _carry(edit, members, target)
    rules = {(source, target.pk) for source in {member.cluster_id for member in members if member.main}}
    emptied = sources.difference(holding_stories(sources))
    for source in sorted(emptied):
        _carry(edit, read_members(Membership.objects.filter(cluster=source)), target)
        family = merge_emptied(source, target.pk)
        Redirect.objects.bulk_create(
            Redirect(correction=edit.correction, cluster_id=cluster, emptied_id=source) for cluster in family
        )
    # The rules of an emptied cluster follow it. Stories that leave a live one take theirs along.
    leaving = [member.story_id for member in members if member.main and member.cluster_id not in emptied]
    earlier = Move.objects.filter(story__in=leaving, main=True, correction__undone_at=None).values("source_id")
    rules.update((source, target.pk) for source in Cluster.objects.filter(pk__in=earlier).values_list("pk", flat=True))
    keep_apart(edit, rules)


def drop_seconds(edit: Edit, members: Sequence[Membership]) -> None:
    edit.changed.update(member.cluster_id for member in members)
    moves = [_move_of(edit, member) for member in members]
    for move, member in zip(moves, members, strict=True):
        move.dropped = {"score": member.score, "terms": member.terms}
    Move.objects.bulk_create(moves)
    Membership.objects.filter(pk__in=[member.pk for member in members]).delete()


def keep_apart(edit: Edit, pairs: Iterable[tuple[int, int]]) -> None:
    rules = KeepApart.objects.bulk_create(
        KeepApart(cluster_id=one, other_id=other) for one, other in sorted(pairs) if one != other
    )
    edit.correction.details.setdefault("rules", []).extend(rule.pk for rule in rules)


def pin_stories(cluster_ids: Collection[int]) -> None:
    """The engine places a story again when its text changes. That must not blur the line that an editor drew."""
    loose = Membership.objects.filter(cluster__in=cluster_ids, main=True, story__keep_together=None)
    KeepTogether.objects.bulk_create(KeepTogether(story_id=story) for story in loose.values_list("story", flat=True))


def holding_stories(cluster_ids: Collection[int]) -> set[int]:
    """Those that are some story's main cluster."""
    return set(Membership.objects.filter(cluster__in=cluster_ids, main=True).values_list("cluster", flat=True))


def merge_emptied(cluster_id: int, survivor_id: int) -> list[int]:
    """Returns the clusters that now lead to the survivor: this one, and those that it had absorbed."""
    family = list(family_of(cluster_id).values_list("pk", flat=True))
    Cluster.objects.filter(pk__in=family).update(merged_into=survivor_id)
    return family


def _carry(edit: Edit, members: Sequence[Membership], target: Cluster) -> None:
    """A story is in a cluster once at most, so where two of its memberships would meet, a second one ends."""
    present = {member.story_id: member for member in target.memberships.all()}
    carried = [member for member in members if member.main or member.story_id not in present]
    drop_seconds(
        edit,
        [present[member.story_id] if member.main else member for member in members if member.story_id in present],
    )
    stories = {member.story_id for member in carried if member.main}
    moves = [_move_of(edit, member) for member in carried]
    for move, member in zip(moves, carried, strict=True):
        if member.main and member.reprint_of_id not in stories:
            move.parted_from_id = member.reprint_of_id
    Move.objects.bulk_create(moves)
    Membership.objects.filter(pk__in=[member.pk for member in carried]).update(cluster=target)
    Membership.objects.filter(pk__in=[move.membership_id for move in moves if move.parted_from_id]).update(
        reprint_of=None
    )


def _move_of(edit: Edit, member: Membership) -> Move:
    return Move(
        correction=edit.correction,
        story_id=member.story_id,
        membership_id=member.pk,
        main=member.main,
        source_id=member.cluster_id,
    )
