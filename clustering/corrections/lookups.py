"""Looks up the clusters, topics and stories that an editor chose, and refuses if they have changed meanwhile."""

from collections.abc import Collection

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.history import active_corrections
from clustering.corrections.wording import quoted, story_names
from clustering.models import Cluster, Membership, Topic

MOST_STORIES = 900
LONGEST_NAME = 200
_LARGEST_ID = 2**63 - 1


def require_live_cluster(cluster_id: int) -> Cluster:
    """Raises if the cluster is gone or merged. A merge is not followed, since the editor never saw its result."""
    cluster = Cluster.objects.filter(pk=cluster_id).first()
    if cluster is None:
        raise CorrectionError(f"There is no cluster {cluster_id}.")
    if not cluster.is_live:
        raise ConflictError(
            f"{quoted(cluster)} has meanwhile become part of {quoted(cluster.survivor)}.",
            active_corrections().filter(redirects__cluster=cluster).first(),
        )
    return cluster


def require_live_topic(topic_id: int) -> Topic:
    """Raises if the topic is gone or has been merged into another."""
    topic = Topic.objects.filter(pk=topic_id).first()
    if topic is None:
        raise CorrectionError(f"There is no topic {topic_id}.")
    if not topic.is_live:
        raise ConflictError(f"The {topic.noun} {quoted(topic)} has meanwhile become part of {quoted(topic.survivor)}.")
    return topic


def _checked_stories(story_ids: Collection[int]) -> set[int]:
    if not story_ids:
        raise CorrectionError("Choose at least one story.")
    if len(story_ids) > MOST_STORIES:
        raise CorrectionError(f"Choose at most {MOST_STORIES} stories at a time.")
    if unknown := [story for story in story_ids if not 0 < story <= _LARGEST_ID]:
        raise CorrectionError(f"There is no story {unknown[0]}.")
    return set(story_ids)


def members_with_reprints(cluster: Cluster | None, story_ids: Collection[int]) -> list[Membership]:
    """The memberships that these stories and their reprints have in the cluster. Given no cluster, their main ones."""
    chosen = _checked_stories(story_ids)
    reprints = Membership.objects.filter(reprint_of__in=chosen).values_list("story", flat=True)
    everywhere = sorted(Membership.objects.filter(story__in=chosen.union(reprints)), key=lambda member: member.pk)
    members = [each for each in everywhere if (each.cluster_id == cluster.pk if cluster else each.main)]
    if missing := chosen.difference(member.story_id for member in members):
        story = min(missing)
        if not any(each.story_id == story for each in everywhere):
            raise CorrectionError(f"Story {story} has been deleted, or is not clustered yet.")
        raise ConflictError(
            f"{story_names([story])} is not in {quoted(cluster)} any more.",
            active_corrections().filter(moves__story=story).first(),
        )
    return members


def checked_name(name: str, what: str = "name") -> str:
    name = " ".join(name.replace("\0", "").encode(errors="ignore").decode().split())
    if len(name) > LONGEST_NAME:
        raise CorrectionError(f"That {what} has {len(name):,} characters. Shorten it to {LONGEST_NAME} or fewer.")
    return name
