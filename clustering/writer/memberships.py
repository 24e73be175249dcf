"""Stores where a batch's stories went."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from clustering.database.ids import among
from clustering.database.raw_sql import json_words
from clustering.engine.detection.outcome import Merge, Outcome, Placement
from clustering.models import Centroid, Cluster, Membership
from clustering.summaries import Member, read_members
from clustering.writer.reading import Stories
from scraper.database.raw_sql import insert_rows, run_for_each, stored_time


class _MembershipRow(NamedTuple):
    cluster_id: int
    story_id: int
    main: bool
    reprint_of_id: int | None
    published: str
    score: float | None
    terms: str


def save_memberships(outcome: Outcome, stories: Stories, clusters_before: Mapping[int, int]) -> dict[int, list[Member]]:
    """Store the batch's merges and placements, and return the stories that joined each cluster.

    `clusters_before` has the edited stories that were in a cluster already. Their memberships are updated, not
    replaced.
    """
    published = {article.id: moment for article, moment in zip(stories.articles, stories.published, strict=True)}
    if outcome.merges:
        save_merges(outcome.merges)
    for story in clusters_before:
        Membership.objects.filter(story=story).update(published=published[story])
    for placement in outcome.placements:
        if placement.story in clusters_before:
            _move(placement)
    secondary = [each for each in outcome.secondary_placements if each.story not in clusters_before]
    _insert([each for each in outcome.placements if each.story not in clusters_before], True, published)
    _insert(secondary, False, published)
    if outcome.merges or clusters_before:
        survivors = {merge.survivor for merge in outcome.merges}
        Membership.drop_duplicates(survivors.union(outcome.changed if clusters_before else ()))

    outlets, joined = {article.id: article.outlet for article in stories.articles}, defaultdict(list)
    for main, placements in ((True, outcome.placements), (False, secondary)):
        for story, cluster, _, original in placements:
            joined[cluster].append(Member(story, published[story], outlets[story], main, original))
    return joined


def save_moves(outcome: Outcome) -> dict[int, list[Member]]:
    """Store a review's merges and moves, and return the stories of each cluster that it opened.

    A story takes its reprints along, and all keep their memberships' ids, so that none of them counts as news.
    """
    if outcome.merges:
        save_merges(outcome.merges)
    for placement in outcome.placements:
        _move(placement)
        Membership.objects.filter(reprint_of=placement.story, main=True).update(cluster=placement.cluster)
    if outcome.placements:
        Membership.drop_duplicates(outcome.changed)
    return read_members(outcome.opened)


def _insert(placements: Sequence[Placement], main: bool, published: Mapping[int, datetime]) -> None:
    rows = [
        _MembershipRow(
            cluster_id=each.cluster,
            story_id=each.story,
            main=main,
            reprint_of_id=each.reprint_of,
            published=stored_time(published[each.story]),
            score=each.reason.score if each.reason else None,
            terms=json_words(each.reason.terms if each.reason else []),
        )
        for each in placements
    ]
    insert_rows(Membership, _MembershipRow._fields, rows)


def _move(placement: Placement) -> None:
    score, terms = placement.reason or (None, [])
    membership = Membership.objects.filter(story=placement.story, main=True)
    membership.update(cluster=placement.cluster, reprint_of=placement.reprint_of, score=score, terms=terms)


def save_merges(merges: Sequence[Merge]) -> None:
    """Move the stories and any editor's name of each absorbed cluster to its survivor.

    The engine never lists a survivor as absorbed too, so each step can be done for all the merges at once.
    """
    run_for_each(
        "UPDATE clustering_membership SET score = %s, terms = %s WHERE cluster_id = %s AND score IS NULL",
        [(merge.reason.score, json_words(merge.reason.terms), merge.absorbed) for merge in merges],
    )
    survivors = {merge.absorbed: merge.survivor for merge in merges}
    moves = [(survivor, absorbed) for absorbed, survivor in survivors.items()]
    run_for_each("UPDATE clustering_membership SET cluster_id = %s WHERE cluster_id = %s", moves)
    for absorbed, name in Cluster.objects.filter(pk__in=survivors, renamed=True).values_list("pk", "headline"):
        Cluster.objects.filter(pk=survivors[absorbed], renamed=False).update(headline=name, renamed=True)
    Cluster.record_merges(survivors)
    Cluster.objects.filter(pk__in=among(survivors)).update(continues=None)
    run_for_each("UPDATE clustering_cluster SET continues_id = nullif(%s, id) WHERE continues_id = %s", moves)
    Centroid.objects.filter(cluster__in=among(survivors)).delete()
