"""A tsvector for each key, with a GIN index. Terms are stored as they are, without PostgreSQL's own text parser."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import connection

from clustering.search.backends.tsquery import exact_check, pair_check, pair_filter, tsquery, without_word_order
from clustering.search.query import Node, Phrase, all_of
from clustering.search.terms import ERA_PREFIX

# A tsvector drops positions past these limits. A story that exceeds them has its terms stored in order in the
# `overflow` column too, so that phrases are still found.
MAX_POSITION = 16_383
MAX_POSITIONS_OF_A_TERM = 255
POSITIONS = [f":{position}" for position in range(1, MAX_POSITION)]
# GIN returns matches in no order, and sorting them all is slow. So each story gets a term for each of three spans of
# time that it falls in, called eras, of about 19 hours, 6 days and 7 weeks. A search goes back through ever longer eras
# until it has enough matches.
ERA_BITS = (36, 39, 42)


def add(terms_by_key: Mapping[int, str]) -> None:
    statement = "COPY search_terms (key, pairs, terms, overflow) FROM STDIN"
    # Django does not turn the errors of COPY into its own.
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(statement) as copy:
        for key, joined in terms_by_key.items():
            terms = [*joined.split(), *(_era_term(key, bits) for bits in ERA_BITS)]
            counts = Counter(terms)
            if len(terms) < MAX_POSITION and max(counts.values()) <= MAX_POSITIONS_OF_A_TERM:
                vector, overflow = " ".join(map(operator.add, terms, POSITIONS, strict=False)), None
            else:
                vector, overflow = " ".join(counts), f" {' '.join(terms)} "
            copy.write_row((key, pair_filter(terms), vector, overflow))


def remove(terms_by_key: Mapping[int, str | None]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search_terms WHERE key = ANY(%s)", [list(terms_by_key)])
    return list(terms_by_key)


def clear() -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search_terms")


def newest_keys(condition: Node, keys: range, limit: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(key) FROM search_terms WHERE key >= %s AND key < %s", [keys.start, keys.stop])
        [newest] = cursor.fetchone()
    found: list[int] = []
    for bits in ERA_BITS:
        if newest is None or newest < keys.start or len(found) == limit:
            return found
        in_era = all_of([Phrase((_era_term(newest, bits),)), condition])
        found += _sorted_matches(in_era, range(keys.start, newest + 1), limit - len(found))
        newest = (newest >> bits << bits) - 1
    return found + _sorted_matches(condition, range(keys.start, newest + 1), limit - len(found))


def _sorted_matches(condition: Node, keys: range, limit: int) -> list[int]:
    loose = without_word_order(condition)
    check, parameters = ("true", []) if loose == condition else exact_check(condition)
    # The planner does not count the cost of fetching a tsvector, and would read one for every story. Hiding the query
    # in a subselect and the key in a sum leaves it the GIN index. OFFSET puts off checking word order until after the
    # sort, where the limit ends it.
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT key FROM (
                    SELECT key, terms, overflow FROM search_terms
                    WHERE terms @@ (SELECT %s::tsquery) AND key + 0 >= %s AND key + 0 < %s AND {pair_check(condition)}
                    ORDER BY key + 0 DESC OFFSET 0
                ) AS candidates WHERE {check} LIMIT %s""",
            [tsquery(loose), keys.start, keys.stop, *parameters, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def matching_groups(condition: Node, groups: Mapping[int, Sequence[int]]) -> set[int]:
    check, parameters = exact_check(condition)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT id FROM unnest(%s::bigint[], %s::text[]) AS groups (id, keys) WHERE EXISTS (
                    SELECT FROM (SELECT * FROM search_terms WHERE key = ANY(keys::bigint[]) OFFSET 0) AS members
                    WHERE {check})""",
            [list(groups), ["{" + ",".join(map(str, keys)) + "}" for keys in groups.values()], *parameters],
        )
        return {group for (group,) in cursor.fetchall()}


def _era_term(key: int, bits: int) -> str:
    return f"{ERA_PREFIX}{bits}.{key >> bits}"
