"""Stores the summaries and centroids of the clusters that a batch changed."""

from collections.abc import Mapping
from typing import NamedTuple

import orjson
from django.core.management.color import no_style
from django.db import connection

from clustering.engine.centroids import CENTROID, readable_terms
from clustering.engine.outcome import Outcome
from clustering.models import Centroid, Cluster
from clustering.summaries import read_members, tally
from clustering.topic_assignment import ClusterUpdate
from clustering.writer.faces import Face, choose_faces
from clustering.writer.memory import Memory
from scraper.rows import insert_rows, stored_time

_UPDATED = (
    *("topic_id", "language", "headline", "headline_story_id", "extract", "extract_outlet", "terms"),
    *("first_report_id", "leading_outlets", "outlet_count", "story_count", "reprint_count"),
    *("first_published", "last_published", "rank"),
)
_CENTROID_COLUMNS = ("last_day", "record", "fingerprints")


class _Stored(NamedTuple):
    topic_id: int
    renamed: bool
    headline_story_id: int | None
    face: Face


def save_clusters(memory: Memory, outcome: Outcome, faces: Mapping[int, Face]) -> None:
    """Call this after the memberships are saved. `faces` has those of the batch's stories."""
    pool, ids = memory.detector.pool, outcome.changed
    centroids = pool.get(ids)
    heads: list[int] = centroids["headline_story"].tolist()
    stored = _read_stored([*set(ids).difference(outcome.opened)])
    members = read_members(ids)
    shown = _choose_faces(dict(zip(ids, heads, strict=True)), [pk for pk in ids if len(members[pk]) > 1], stored, faces)
    tallies = [tally(members[pk]) for pk in ids]

    updates = [
        ClusterUpdate(
            id=pk,
            topic_id=stored[pk].topic_id if pk in stored else None,
            continues=outcome.continues.get(pk),
            headline=face.headline,
            language=face.language,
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
                *(topic, face.language, face.headline, head, face.extract, face.outlet, _json(readable_terms(words))),
                *(counted.first_report_id, _json(counted.leading_outlets)),
                *(counted.outlet_count, counted.story_count, counted.reprint_count),
                *(stored_time(counted.first_published), stored_time(counted.last_published), counted.rank),
            )
        )
    insert_rows(Cluster, ("id", "continues_id", "renamed", *_UPDATED), rows, _or_update("id", _UPDATED))
    if outcome.opened:
        _skip_used_ids()

    packed, size = centroids.tobytes(), CENTROID.itemsize
    vectors = [
        (pk, last_day, packed[place * size : (place + 1) * size], pool.fingerprints[pk])
        for place, (pk, last_day) in enumerate(zip(ids, centroids["last_day"].tolist(), strict=True))
    ]
    insert_rows(Centroid, ("cluster_id", *_CENTROID_COLUMNS), vectors, _or_update("cluster_id", _CENTROID_COLUMNS))


def _read_stored(cluster_ids: list[int]) -> dict[int, _Stored]:
    rows = Cluster.objects.filter(pk__in=cluster_ids).values_list(
        "pk", "topic_id", "renamed", "headline_story_id", "headline", "extract", "extract_outlet", "language"
    )
    return {
        pk: _Stored(topic, renamed, head, Face(headline, extract, outlet, language))
        for pk, topic, renamed, head, headline, extract, outlet, language in rows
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


def _skip_used_ids() -> None:
    """The engine numbers clusters itself, which PostgreSQL's sequence has to be told."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Cluster]):
            cursor.execute(statement)


def _or_update(key: str, columns: tuple[str, ...]) -> str:
    return f"ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f'"{column}" = excluded."{column}"' for column in columns)


def _json(words: list[str]) -> str:
    return orjson.dumps(words).decode()
