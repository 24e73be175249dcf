"""A contentless FTS5 table, whose rowid is the key."""

from collections.abc import Mapping, Sequence

from django.db import connection
from django.db.models import F

from clustering.models import WriterState
from clustering.search.query import And, Node, Not, Or, Phrase, any_of
from clustering.search.terms import EVERY_STORY
from scraper.database.raw_sql import run_sql

KEYS_PER_STEP = 500


def add(terms_by_key: Mapping[int, str]) -> None:
    # FTS5 writes out a new segment whenever a rowid is lower than the one before.
    values = [value for row in sorted(terms_by_key.items()) for value in row]
    # Python's lock is released while a statement runs, so one long statement lets the engine's thread work meanwhile.
    run_sql(f"INSERT INTO search_terms (rowid, terms) VALUES {','.join(['(%s,%s)'] * len(terms_by_key))}", *values)


def remove(terms_by_key: Mapping[int, str | None]) -> list[int]:
    # Before SQLite 3.43, a contentless row can be deleted only by repeating its terms exactly.
    known = sorted((key, terms) for key, terms in terms_by_key.items() if terms is not None)
    with connection.cursor() as cursor:
        cursor.executemany("INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', %s, %s)", known)
    if known:
        WriterState.objects.update(removed_from_index=F("removed_from_index") + len(known))
    return [key for key, _ in known]


def clear() -> None:
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO search_terms (search_terms) VALUES ('delete-all')")


def newest_keys(condition: Node, keys: range, limit: int) -> list[int]:
    return _matching_keys(condition, keys, "DESC", limit)


def matching_groups(condition: Node, groups: Mapping[int, Sequence[int]]) -> set[int]:
    # FTS5 reads past the end of a range until its next match, so a query for each group would be slow. All groups share
    # one pass instead, from the oldest key to the newest.
    matching: set[int] = set()
    untried = sorted((key, group) for group, keys in groups.items() for key in keys)
    while untried:
        found = set(_matching_keys(condition, range(untried[0][0], untried[-1][0] + 1), "ASC", KEYS_PER_STEP))
        matching.update(group for key, group in untried if key in found)
        if len(found) < KEYS_PER_STEP:
            break
        reached = max(found)
        untried = [(key, group) for key, group in untried if key > reached and group not in matching]
    return matching


def _matching_keys(condition: Node, keys: range, order: str, limit: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT rowid FROM search_terms WHERE search_terms MATCH %s AND rowid BETWEEN %s AND %s
                ORDER BY rowid {order} LIMIT %s""",
            [_expression(condition), keys.start, keys.stop - 1, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def _expression(node: Node) -> str:
    if isinstance(node, Phrase):
        return f'"{" ".join(node.words)}"'
    if isinstance(node, Or):
        return f"({' OR '.join(map(_expression, node.parts))})"
    # FTS5's NOT takes one set from another, so it needs something on its left.
    parts = node.parts if isinstance(node, And) else (node,)
    required = [part for part in parts if not isinstance(part, Not)] or [Phrase((EVERY_STORY,))]
    excluded = [part.part for part in parts if isinstance(part, Not)]
    expression = " AND ".join(map(_expression, required))
    return f"({expression} NOT {_expression(any_of(excluded))})" if excluded else f"({expression})"
