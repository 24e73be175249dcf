"""Stores where a batch's stories went."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import orjson
from django.db.models import F

from clustering.engine.outcome import Merge, Outcome, Placement
from clustering.ids import among
from clustering.models import Centroid, Cluster, Membership
from scraper.rows import insert_rows, stored_time

_COLUMNS = ("cluster_id", "story_id", "main", "reprint_of_id", "published", "score", "terms")


def save_memberships(outcome: Outcome, published: Mapping[int, datetime], clusters_before: Mapping[int, int]) -> None:
    """`clusters_before` has the stories that were already in a cluster. They keep their memberships' ids."""
    for merge in outcome.merges:
        _absorb(merge)
    for story in clusters_before:
        Membership.objects.filter(story=story).update(published=published[story])
    for placement in outcome.placements:
        if placement.story in clusters_before:
            _move(placement)
    for main, placements in ((True, outcome.placements), (False, outcome.second_placements)):
        _insert([each for each in placements if each.story not in clusters_before], main, published)
    if outcome.merges or clusters_before:
        _drop_doubles({*(merge.survivor for merge in outcome.merges), *(outcome.changed if clusters_before else ())})


def _insert(placements: Sequence[Placement], main: bool, published: Mapping[int, datetime]) -> None:
    rows = []
    for story, cluster, reason, original in placements:
        score, terms = reason or (None, [])
        rows.append(
            (cluster, story, main, original, stored_time(published[story]), score, orjson.dumps(terms).decode())
        )
    insert_rows(Membership, _COLUMNS, rows)


def _move(placement: Placement) -> None:
    score, terms = placement.reason or (None, [])
    membership = Membership.objects.filter(story=placement.story, main=True)
    membership.update(cluster=placement.cluster, reprint_of=placement.reprint_of, score=score, terms=terms)


def _absorb(merge: Merge) -> None:
    members = Membership.objects.filter(cluster=merge.absorbed)
    members.filter(score=None).update(score=merge.reason.score, terms=merge.reason.terms)
    members.update(cluster=merge.survivor)
    for name in Cluster.objects.filter(pk=merge.absorbed, renamed=True).values_list("headline", flat=True):
        Cluster.objects.filter(pk=merge.survivor, renamed=False).update(headline=name, renamed=True)
    Cluster.objects.filter(merged_into=merge.absorbed).update(merged_into=merge.survivor)
    Cluster.objects.filter(pk=merge.absorbed).update(merged_into=merge.survivor, continues=None)
    continuations = Cluster.objects.filter(continues=merge.absorbed)
    continuations.exclude(pk=merge.survivor).update(continues=merge.survivor)
    continuations.update(continues=None)
    Centroid.objects.filter(cluster=merge.absorbed).delete()


def _drop_doubles(cluster_ids: set[int]) -> None:
    """A second membership ends when it comes to be in a cluster that holds the story already."""
    seconds = Membership.objects.filter(cluster__in=among(cluster_ids), main=False)
    doubled = seconds.filter(story__memberships__main=True, story__memberships__cluster=F("cluster"))
    Membership.objects.filter(pk__in=list(doubled.values_list("pk", flat=True))).delete()
