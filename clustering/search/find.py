"""Runs a query against the index."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db import connection

from clustering.database.ids import id_list
from clustering.models import IS_LIVE_SQL
from clustering.search.backends import current_backend
from clustering.search.keys import SECOND, moment_of
from clustering.search.names import name_terms, queries_for_named
from clustering.search.plan import Period, plan_periods
from clustering.search.query import Query
from clustering.search.ranking import ClusterMatch, Hit, rank_clusters

RANKED_STORIES = 2000
# Some keys belong to stories that have since changed or gone. Asking for a few more usually saves a second round.
SPARE_KEYS = 50
KEYS_COUNTED_AT_ONCE = 20_000

# The size of a membership's cluster, or NULL if it has been merged. This is a subquery because, given a join, both
# databases have chosen to scan every cluster.
LIVE_SIZE = f"""(
    SELECT CASE WHEN {IS_LIVE_SQL} THEN story_count END
    FROM clustering_cluster WHERE id = membership.cluster_id
)"""


@dataclass(frozen=True)
class Matches:
    clusters: list[ClusterMatch]
    keys: list[int]
    """The index keys of the ranked stories, newest first."""
    truncated: bool
    """Whether there are older matches, which were not ranked."""

    @property
    def story_count(self) -> int:
        return len(self.keys)

    @property
    def seconds(self) -> list[float]:
        """When each ranked story was published, counted from 1970."""
        return [key / SECOND for key in self.keys]

    @property
    def oldest(self) -> datetime | None:
        """The time of the oldest ranked story, if there are older matches.

        `before:` this time finds exactly the rest.
        """
        return moment_of(self.keys[-1]) if self.truncated else None


def find_clusters(query: Query, limit: int = RANKED_STORIES) -> Matches:
    """Ranks the clusters of the newest `limit` stories that match."""
    hits, keys = _newest_hits(query, limit)
    if named := _named_hits(query):
        keys = sorted({*keys, *(hit.key for hit in named)}, reverse=True)
        ranked = set(keys[:limit])
        distinct = {(hit.key, hit.cluster_id): hit for hit in hits + named if hit.key in ranked}
        hits = sorted(distinct.values(), reverse=True)
    return Matches(rank_clusters(query, hits), keys[:limit], truncated=len(keys) > limit)


def newest_cluster_ids(query: Query, limit: int) -> set[int]:
    """As `find_clusters`, without editors' names or the cost of ranking."""
    return {hit.cluster_id for hit in _newest_hits(query, limit)[0]}


def every_cluster_id(query: Query, enough: int) -> set[int]:
    """The clusters in which any story matches, however old. The search ends early once it has `enough`."""
    found = {hit.cluster_id for hit in _named_hits(query)}
    for keys in _key_pages(query, KEYS_COUNTED_AT_ONCE):
        with connection.cursor() as cursor:
            cursor.execute(
                f"""SELECT DISTINCT cluster_id FROM search_entry AS entry CROSS JOIN clustering_membership AS membership
                    WHERE entry.key IN ({id_list(keys)}) AND membership.story_id = entry.story_id"""
            )
            found.update(cluster_id for (cluster_id,) in cursor.fetchall())
        if len(found) >= enough:
            break
    return found


def matching_clusters(query: Query, cluster_ids: Iterable[int]) -> set[int]:
    """Those of the clusters in which any story matches, however old."""
    wanted = set(cluster_ids)
    named = {hit.cluster_id for hit in _named_hits(query)} & wanted
    return named | _matching_groups(query, _member_keys(wanted - named))


def _named_hits(query: Query) -> list[Hit]:
    """The stories that match with the help of their cluster's name, which is added to their titles."""
    hits = []
    for remainder, names in queries_for_named(query).items():
        keys = _matching_groups(remainder, [(key, key) for _, key in _member_keys(names)])
        hits += [
            hit._replace(title=hit.title + name_terms(names[hit.cluster_id], hit.language))
            for hit in _load_hits(list(keys))
            if hit.cluster_id in names
        ]
    return hits


def _member_keys(cluster_ids: Iterable[int]) -> list[tuple[int, int]]:
    """The cluster and the key of each indexed story in these clusters."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT cluster_id, (SELECT key FROM search_entry WHERE story_id = membership.story_id), {LIVE_SIZE}
                FROM clustering_membership AS membership WHERE cluster_id IN ({id_list(cluster_ids)})"""
        )
        return [(cluster_id, key) for cluster_id, key, size in cursor.fetchall() if None not in (key, size)]


def _matching_groups(query: Query, members: list[tuple[int, int]]) -> set[int]:
    """Each member is a group and a key. Gives the groups in which any key matches."""
    matching: set[int] = set()
    for period in _plan(query):
        groups = defaultdict(list)
        for group, key in members:
            if key in period.keys and group not in matching:
                groups[group].append(key)
        if groups:
            matching |= current_backend().matching_groups(period.condition, groups)
    return matching


def _plan(query: Query) -> list[Period]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT code FROM search_language ORDER BY code")
        return plan_periods(query, [code for (code,) in cursor.fetchall()])


def _newest_hits(query: Query, limit: int) -> tuple[list[Hit], list[int]]:
    """The hits of the newest `limit` stories, and the matching keys.

    More keys than `limit` mean older matches exist.
    """
    hits: list[Hit] = []
    keys: list[int] = []
    for batch in map(_load_hits, _key_pages(query, limit + SPARE_KEYS)):
        hits += batch
        keys += dict.fromkeys([hit.key for hit in batch])
        if len(keys) > limit:
            while hits and hits[-1].key <= keys[limit]:
                hits.pop()
            break
    return hits, keys


def _key_pages(query: Query, page_size: int) -> Iterator[list[int]]:
    """The matching keys, a page at a time and newest first."""
    for period in _plan(query):
        remaining = period.keys
        while keys := current_backend().newest_keys(period.condition, remaining, page_size):
            yield keys
            if len(keys) < page_size:
                break
            remaining = range(remaining.start, keys[-1])


def _load_hits(keys: list[int]) -> list[Hit]:
    """A matching story gives one hit for each cluster that it is in."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT {", ".join(Hit._fields)} FROM (
                    SELECT entry.*, cluster_id, {LIVE_SIZE} AS cluster_size
                    FROM search_entry AS entry CROSS JOIN clustering_membership AS membership
                    WHERE entry.key IN ({id_list(keys)}) AND membership.story_id = entry.story_id
                ) AS hits"""
        )
        return sorted((hit for hit in map(Hit._make, cursor.fetchall()) if hit.cluster_size is not None), reverse=True)
