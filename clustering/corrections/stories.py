"""Corrections of which stories a cluster holds. A story's reprints go wherever it goes."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.contrib.auth.models import User

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.former_summaries import save_summaries
from clustering.corrections.history import Edit, active_corrections, correcting, require_unchanged
from clustering.corrections.lookups import checked_name, members_with_reprints, require_live_cluster
from clustering.corrections.models import Correction, Move
from clustering.corrections.transfers import drop_secondary, keep_apart, keep_together, transfer
from clustering.corrections.wording import member_names, originals_among, quoted
from clustering.models import Cluster, Membership, Topic

Kind = Correction.Kind


def remove_stories(author: User, cluster_id: int, story_ids: Collection[int]) -> Correction:
    """Each story gets a cluster of its own, unless it belongs mainly to another already."""
    with correcting(author, Kind.REMOVE_STORIES) as edit:
        source = require_live_cluster(cluster_id)
        members = members_with_reprints(source, story_ids)
        _require_remainder(source, members)
        edit.correction.summary = f"Removed {member_names(members)} from {quoted(source)}"
        edit.correction.cluster = source
        secondary = [member for member in members if not member.main]
        drop_secondary(edit, secondary)
        main_memberships = Membership.objects.filter(story__in=[member.story_id for member in secondary], main=True)
        keep_apart(edit, {(source.pk, main) for main in main_memberships.values_list("cluster", flat=True)})
        transfer(edit, _own_clusters(source, [member for member in members if member.main]))
        keep_together(edit.changed)
    return edit.correction


def move_stories(author: User, cluster_id: int, story_ids: Collection[int], target_id: int) -> Correction:
    with correcting(author, Kind.MOVE_STORIES) as edit:
        source, target = require_live_cluster(cluster_id), require_live_cluster(target_id)
        members = members_with_reprints(source, story_ids)
        if source == target:
            raise CorrectionError("Choose another cluster to move to.")
        edit.correction.summary = f"Moved {member_names(members)} from {quoted(source)} to {quoted(target)}"
        edit.correction.cluster = target
        transfer(edit, dict.fromkeys(members, target))
        keep_together(edit.changed)
    return edit.correction


def add_stories(author: User, story_ids: Collection[int], target_id: int) -> Correction:
    """Show stories in a second cluster too. Their main cluster stays as it is, and keeps their reprints."""
    with correcting(author, Kind.ADD_STORIES) as edit:
        target = require_live_cluster(target_id)
        members = [member for member in members_with_reprints(None, story_ids) if member.story_id in story_ids]
        present = set(target.memberships.values_list("story", flat=True))
        absent = [member for member in members if member.story_id not in present]
        if not absent:
            cause = active_corrections().filter(moves__story=members[0].story_id, cluster=target).first()
            raise ConflictError(f"{quoted(target)} has {member_names(members)} already.", cause)
        edit.correction.summary = f"Added {member_names(absent)} to {quoted(target)}"
        edit.correction.cluster = target
        edit.changed.add(target.pk)
        save_summaries(edit, edit.changed)
        added = Membership.objects.bulk_create(
            Membership(cluster=target, story_id=member.story_id, main=False, published=member.published)
            for member in absent
        )
        Move.objects.bulk_create(
            Move(correction=edit.correction, story_id=member.story_id, membership_id=member.pk, main=False)
            for member in added
        )
    return edit.correction


def split_cluster(author: User, cluster_id: int, story_ids: Collection[int], name: str = "") -> Correction:
    """The stories become one new cluster in the same topic. The rest keep the id."""
    with correcting(author, Kind.SPLIT_CLUSTER) as edit:
        source = require_live_cluster(cluster_id)
        members = members_with_reprints(source, story_ids)
        _require_remainder(source, members)
        if not any(member.main for member in members):
            raise CorrectionError("These stories belong mainly to other clusters. Choose one of this cluster's too.")
        edit.correction.summary = f"Split {member_names(members)} off {quoted(source)}"
        _move_to_new_cluster(edit, members, source, name)
    return edit.correction


def create_cluster(author: User, story_ids: Collection[int], name: str = "", seen: int | None = None) -> Correction:
    """Gather stories from any clusters into a new one, in the topic that most of them had."""
    with correcting(author, Kind.CREATE_CLUSTER) as edit:
        members = members_with_reprints(None, story_ids)
        moved = active_corrections().filter(moves__story__in=story_ids)
        require_unchanged(seen, moved, "One of these stories has meanwhile been moved.")
        shares = Counter(member.cluster_id for member in members)
        source = Cluster.objects.get(pk=shares.most_common(1)[0][0])
        if len(shares) == 1:
            _require_remainder(source, members)
        edit.correction.summary = f"Made a new cluster of {member_names(members)}"
        _move_to_new_cluster(edit, members, source, name)
    return edit.correction


def _require_remainder(source: Cluster, leaving: Sequence[Membership]) -> None:
    """Refuse a correction that would leave the source without a story whose main cluster it is."""
    if not source.memberships.filter(main=True).exclude(pk__in=[member.pk for member in leaving]).exists():
        raise CorrectionError(
            f"That would leave {quoted(source)} with no story of its own. Move them to another cluster, or merge it."
        )


def _move_to_new_cluster(edit: Edit, members: Sequence[Membership], source: Cluster, name: str) -> None:
    cluster = _blank_cluster(source, source.topic_id, checked_name(name))
    cluster.save()
    edit.correction.cluster = cluster
    transfer(edit, dict.fromkeys(members, cluster))
    keep_together(edit.changed)


def _own_clusters(source: Cluster, members: Sequence[Membership]) -> dict[Membership, Cluster]:
    """Make a new cluster and topic for each story, which its reprints share. Returns each membership's cluster."""
    originals = originals_among(members)
    topics = Topic.objects.bulk_create(Topic() for _ in originals)
    clusters = Cluster.objects.bulk_create(_blank_cluster(source, topic.pk) for topic in topics)
    own = dict(zip(originals, clusters, strict=True))
    return {member: own.get(member.story_id) or own[member.reprint_of_id or 0] for member in members}


def _blank_cluster(source: Cluster, topic_id: int, name: str = "") -> Cluster:
    """An unsaved cluster. The source's dates and rank stand in until the correction ends and they are worked out."""
    return Cluster(
        topic_id=topic_id,
        headline=name,
        renamed=bool(name),
        language=source.language,
        first_published=source.first_published,
        last_published=source.last_published,
        rank=source.rank,
    )
