"""Mends the clusters and the search index when stories are deleted."""

from collections.abc import Sequence
from typing import Any

from clustering.changes import changing_clusters
from clustering.models import Membership
from clustering.search.index import remove_stories


def remove_from_clusters(story_ids: Sequence[int], **signal: Any) -> None:
    """Receives `deleting_stories`, which is sent in the transaction that deletes the stories, before they go."""
    with changing_clusters() as changed:
        remove_stories(story_ids)
        memberships = Membership.objects.filter(story__in=story_ids)
        changed.update(memberships.values_list("cluster_id", flat=True))
        memberships.delete()
        _promote_reprints(story_ids)


def _promote_reprints(originals: Sequence[int]) -> None:
    """Make the earliest reprint of each deleted story the original of the other reprints."""
    replacements: dict[int | None, int] = {}
    for copy in Membership.objects.filter(reprint_of__in=originals).order_by("published", "pk"):
        replacement = replacements.setdefault(copy.reprint_of_id, copy.story_id)
        copy.reprint_of_id = None if replacement == copy.story_id else replacement
        copy.save(update_fields=["reprint_of"])
