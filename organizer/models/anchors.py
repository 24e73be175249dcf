"""Where a row that names a cluster leads, after the cluster has been merged, split or corrected.

Such a row has a `cluster` and an `anchor`, which is one of the cluster's own stories at the time. Nothing is rewritten
when stories move. These expressions work the answer out when the row is read, so an undo also restores it.
"""

from collections.abc import Collection

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, Subquery, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from clustering.corrections.models import Move
from clustering.models import Cluster, Membership, survivor_id_of
from scraper.models import Story


def anchor_field(meaning: str) -> models.ForeignKey[Story | None, Story | None]:
    return models.ForeignKey(Story, models.SET_NULL, null=True, related_name="+", help_text=meaning)


def anchor_cluster_id() -> Subquery:
    return Subquery(Membership.objects.filter(story=OuterRef("anchor"), main=True).values("cluster"))


def chosen_cluster_id() -> Case:
    """For a cluster that a user pinned or filed, whose anchor is the story that headed it.

    When the engine moves that story, the row goes with the headline that the user chose. When an editor does, it stays.
    """
    moves = Move.objects.filter(story=OuterRef("anchor"), main=True)
    here = Coalesce(OuterRef("cluster__merged_into"), OuterRef("cluster"), output_field=models.BigIntegerField())
    by_editor = moves.alias(touched=survivor_id_of("correction__clusters")).filter(touched=here)
    return _follow_anchor_if(~Exists(by_editor))


def listed_cluster_id() -> Case:
    """For a cluster that a profile listed or announced, whose anchor is the story that matched best.

    The row stays with the address, unless that story was only there through a correction that has been undone.
    """
    moves = Move.objects.filter(story=OuterRef("anchor"), main=True, correction__cluster=OuterRef("cluster"))
    return _follow_anchor_if(Exists(moves.exclude(correction__undone_at=None)))


def may_lead_to(cluster_ids: Collection[int]) -> Q:
    """Narrows rows down by their indexes, before one of the expressions above is compared with these live ids."""
    stories = Membership.objects.filter(cluster__in=cluster_ids, main=True).values("story")
    return Q(cluster__in=Cluster.objects.with_absorbed(cluster_ids)) | Q(anchor__in=stories)


def heading_stories(cluster_ids: Collection[int]) -> dict[int, int]:
    """The story that heads each of these clusters, as an anchor."""
    members = Membership.objects.filter(cluster__in=cluster_ids, main=True, story=models.F("cluster__headline_story"))
    return dict(members.values_list("cluster", "story"))


def _follow_anchor_if(condition: Combinable) -> Case:
    address, anchor, number = survivor_id_of("cluster"), anchor_cluster_id(), models.BigIntegerField()
    return Case(
        When(condition, then=Coalesce(anchor, address, output_field=number)),
        default=Coalesce(address, anchor, output_field=number),
    )
