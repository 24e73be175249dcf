"""Stores the summaries and centroids of the clusters that a batch changed."""

from collections.abc import Mapping
from typing import NamedTuple

from clustering.database.ids import among
from clustering.database.raw_sql import json_words, or_update, skip_used_ids
from clustering.engine.arrays import Records
from clustering.engine.detection.centroids import CENTROID, readable_terms
from clustering.engine.detection.outcome import Outcome
from clustering.models import Centroid, Cluster
from clustering.summaries import Member, read_members, tally
from clustering.topics.assignment import ClusterUpdate
from clustering.writer.headlines import ClusterHeadline, choose_headlines
from clustering.writer.memory import Memory
from scraper.database.raw_sql import insert_rows, stored_time


class _ClusterRow(NamedTuple):
    """The columns that the writer fills in, with values in the form that the database takes."""

    id: int
    continues_id: int | None
    renamed: bool
    topic_id: int
    language: str
    headline: str
    headline_story_id: int
    extract: str
    extract_outlet: str
    terms: str
    first_report_id: int
    leading_outlets: str
    outlet_count: int
    story_count: int
    reprint_count: int
    first_published: str
    last_published: str
    rank: float


class _CentroidRow(NamedTuple):
    cluster_id: int
    last_day: float
    record: bytes
    fingerprints: bytes


class _StoredCluster(NamedTuple):
    """What a cluster's row held before the batch."""

    id: int
    topic_id: int
    story_count: int
    reprint_count: int
    renamed: bool
    headline_story_id: int | None
    headline: str
    extract: str
    extract_outlet: str
    language: str


def save_clusters(
    memory: Memory,
    outcome: Outcome,
    by_story: Mapping[int, ClusterHeadline],
    joined: Mapping[int, list[Member]],
    rebuilding: bool = False,
    settle_topics: bool = True,
) -> None:
    """Call this after the memberships are saved.

    `by_story` has the headline of each story in the batch, and `joined` has the batch's stories by cluster. Both spare
    reading back what was just written.
    """
    pool, ids = memory.detector.pool, outcome.changed
    centroids = pool.get(ids)
    central_stories = dict(zip(ids, centroids["headline_story"].tolist(), strict=True))
    older = [*set(ids).difference(outcome.opened)]
    stored, members = _read_stored(older), {**joined, **read_members(older)}
    headlines = _choose_headlines(central_stories, [pk for pk in ids if len(members[pk]) > 1], stored, by_story)
    tallies = {pk: tally(members[pk]) for pk in ids}

    updates = [
        ClusterUpdate(
            id=pk,
            topic_id=stored[pk].topic_id if pk in stored else None,
            former_size=stored[pk].story_count - stored[pk].reprint_count if pk in stored else 0,
            continues=outcome.continues.get(pk),
            headline=headlines[pk].headline,
            language=headlines[pk].language,
            first_published=tallies[pk].first_published,
            last_published=tallies[pk].last_published,
        )
        for pk in ids
    ]
    topic_ids = memory.topics.assign(updates, centroids, outcome.merges, memory.detector.frequencies, settle_topics)

    rows = []
    for pk, topic_id, words in zip(ids, topic_ids, centroids["words"].tolist(), strict=True):
        shown, counted = headlines[pk], tallies[pk]
        rows.append(
            _ClusterRow(
                id=pk,
                continues_id=outcome.continues.get(pk),
                renamed=False,
                topic_id=topic_id,
                language=shown.language,
                headline=shown.headline,
                headline_story_id=central_stories[pk],
                extract=shown.extract,
                extract_outlet=shown.outlet,
                terms=json_words(readable_terms(words)),
                first_report_id=counted.first_report_id,
                leading_outlets=json_words(counted.leading_outlets),
                outlet_count=counted.outlet_count,
                story_count=counted.story_count,
                reprint_count=counted.reprint_count,
                first_published=stored_time(counted.first_published),
                last_published=stored_time(counted.last_published),
                rank=counted.rank,
            )
        )
    columns = _ClusterRow._fields
    insert_rows(Cluster, columns, rows, or_update("id", columns, keep=("continues_id", "renamed")))
    if outcome.opened:
        skip_used_ids(Cluster)

    _save_centroids(ids, centroids, pool.fingerprints)
    memory.topics.finish(rebuilding, settle_topics)


def _save_centroids(cluster_ids: list[int], centroids: Records, fingerprints: Mapping[int, bytes]) -> None:
    packed, size = centroids.tobytes(), CENTROID.itemsize
    rows = [
        _CentroidRow(cluster_id=pk, last_day=day, record=packed[start : start + size], fingerprints=fingerprints[pk])
        for pk, day, start in zip(cluster_ids, centroids["last_day"].tolist(), range(0, len(packed), size), strict=True)
    ]
    insert_rows(Centroid, _CentroidRow._fields, rows, or_update("cluster_id", _CentroidRow._fields))


def _read_stored(cluster_ids: list[int]) -> dict[int, _StoredCluster]:
    rows = Cluster.objects.filter(pk__in=among(cluster_ids)).values_list(*_StoredCluster._fields)
    return {cluster.id: cluster for cluster in map(_StoredCluster._make, rows)}


def _choose_headlines(
    central_stories: Mapping[int, int],
    with_several_stories: list[int],
    stored: Mapping[int, _StoredCluster],
    by_story: Mapping[int, ClusterHeadline],
) -> dict[int, ClusterHeadline]:
    """A stored headline is reused while its story stays central. A name that an editor gave is always kept."""
    reusable = {
        each.headline_story_id: ClusterHeadline(
            headline=each.headline, extract=each.extract, outlet=each.extract_outlet, language=each.language
        )
        for each in stored.values()
        if each.headline_story_id and not each.renamed
    }
    headlines = choose_headlines(central_stories, {**reusable, **by_story}, with_several_stories)
    for pk, each in stored.items():
        if each.renamed:
            headlines[pk] = headlines[pk]._replace(headline=each.headline)
    return headlines
