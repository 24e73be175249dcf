"""Stores the summaries and centroids of the clusters that a batch changed."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F

from clustering.database.ids import among
from clustering.database.raw_sql import json_words, or_update, skip_used_ids
from clustering.engine.detection.centroids import CENTROID, readable_terms
from clustering.engine.detection.outcome import Outcome
from clustering.models import Centroid, Cluster
from clustering.summaries import Member, read_members, tally
from clustering.topics.assignment import ClusterUpdate
from clustering.writer.headlines import Face, choose_faces
from clustering.writer.memory import Memory
from scraper.database.raw_sql import insert_rows, stored_time

_UPDATED = (
    *("topic_id", "language", "headline", "headline_story_id", "extract", "extract_outlet", "terms"),
    *("first_report_id", "leading_outlets", "outlet_count", "story_count", "reprint_count"),
    *("first_published", "last_published", "rank"),
)
_CENTROID_COLUMNS = ("last_day", "record", "fingerprints")


class _Stored(NamedTuple):
    topic_id: int
    size: int
    renamed: bool
    headline_story_id: int | None
    face: Face


def save_clusters(
    memory: Memory, outcome: Outcome, faces: Mapping[int, Face], joined: Mapping[int, list[Member]]
) -> None:
    """Call this after the memberships are saved. `faces` and `joined`, by cluster, are of the batch's stories."""
    pool, ids = memory.detector.pool, outcome.changed
    centroids = pool.get(ids)
    heads: list[int] = centroids["headline_story"].tolist()
    older = [*set(ids).difference(outcome.opened)]
    stored, members = _read_stored(older), {**joined, **read_members(older)}
    shown = _choose_faces(dict(zip(ids, heads, strict=True)), [pk for pk in ids if len(members[pk]) > 1], stored, faces)
    tallies = [tally(members[pk]) for pk in ids]

    updates = [
        ClusterUpdate(
            id=pk,
            topic_id=stored[pk].topic_id if pk in stored else None,
            former_size=stored[pk].size if pk in stored else 0,
            continues=outcome.continues.get(pk),
            headline=face.headline,
            language=face.language,
            first_published=counted.first_published,
            last_published=counted.last_published,
        )
        for pk, face, counted in zip(ids, shown, tallies, strict=True)
    ]
    topics = memory.topics.assign(updates, centroids, outcome.merges, memory.detector.frequencies)

    rows = []
    for pk, topic, head, face, words, counted in zip(
        ids, topics, heads, shown, centroids["words"].tolist(), tallies, strict=True
    ):
        rows.append(
            (
                *(pk, outcome.continues.get(pk), False),
                *(
                    topic,
                    face.language,
                    face.headline,
                    head,
                    face.extract,
                    face.outlet,
                    json_words(readable_terms(words)),
                ),
                *(counted.first_report_id, json_words(counted.leading_outlets)),
                *(counted.outlet_count, counted.story_count, counted.reprint_count),
                *(stored_time(counted.first_published), stored_time(counted.last_published), counted.rank),
            )
        )
    insert_rows(Cluster, ("id", "continues_id", "renamed", *_UPDATED), rows, or_update("id", _UPDATED))
    if outcome.opened:
        skip_used_ids(Cluster)

    packed, size = centroids.tobytes(), CENTROID.itemsize
    vectors = [
        (pk, last_day, packed[place * size : (place + 1) * size], pool.fingerprints[pk])
        for place, (pk, last_day) in enumerate(zip(ids, centroids["last_day"].tolist(), strict=True))
    ]
    insert_rows(Centroid, ("cluster_id", *_CENTROID_COLUMNS), vectors, or_update("cluster_id", _CENTROID_COLUMNS))
    memory.topics.finish(rebuilding=not outcome.placements)


def _read_stored(cluster_ids: list[int]) -> dict[int, _Stored]:
    rows = Cluster.objects.filter(pk__in=among(cluster_ids)).values_list(
        *("pk", "topic_id", F("story_count") - F("reprint_count"), "renamed", "headline_story_id"),
        *("headline", "extract", "extract_outlet", "language"),
    )
    return {
        pk: _Stored(topic, size, renamed, head, Face(headline, extract, outlet, language))
        for pk, topic, size, renamed, head, headline, extract, outlet, language in rows
    }


def _choose_faces(
    heads: dict[int, int], several: list[int], stored: Mapping[int, _Stored], fresh: Mapping[int, Face]
) -> list[Face]:
    unchanged = {
        each.headline_story_id: each.face for each in stored.values() if each.headline_story_id and not each.renamed
    }
    faces = choose_faces(heads, {**unchanged, **fresh}, several)
    for cluster, each in stored.items():
        if each.renamed:
            faces[cluster] = faces[cluster]._replace(headline=each.face.headline)
    return list(faces.values())
