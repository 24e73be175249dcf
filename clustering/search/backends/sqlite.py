"""A contentless FTS5 table, whose rowid is the key."""

import json
from collections.abc import Mapping, Sequence

from django.db import connection

from clustering.search.query import And, Node, Not, Or, Phrase, any_of
from clustering.search.terms import EVERY_STORY


def add(terms_by_key: Mapping[int, str]) -> None:
    # FTS5 writes out a new segment whenever a rowid is lower than the one before.
    with connection.cursor() as cursor:
        cursor.executemany("INSERT INTO search_terms (rowid, terms) VALUES (%s, %s)", sorted(terms_by_key.items()))


def remove(terms_by_key: Mapping[int, str | None]) -> list[int]:
    # Before SQLite 3.43, a contentless row can be deleted only by repeating its terms exactly.
    known = sorted((key, terms) for key, terms in terms_by_key.items() if terms is not None)
    with connection.cursor() as cursor:
        cursor.executemany("INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', %s, %s)", known)
    return [key for key, _ in known]


def clear() -> None:
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO search_terms (search_terms) VALUES ('delete-all')")


def newest_keys(condition: Node, keys: range, limit: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT rowid FROM search_terms WHERE search_terms MATCH %s AND rowid BETWEEN %s AND %s
               ORDER BY rowid DESC LIMIT %s""",
            [_expression(condition), keys.start, keys.stop - 1, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def matching_groups(condition: Node, groups: Mapping[int, Sequence[int]]) -> set[int]:
    # The plus sign makes SQLite walk each group's range once, rather than start the search afresh for every key.
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT groups.key FROM json_each(%s) AS groups WHERE EXISTS (
                   SELECT 1 FROM search_terms WHERE search_terms MATCH %s
                   AND rowid BETWEEN json_extract(groups.value, '$[0]') AND json_extract(groups.value, '$[#-1]')
                   AND +rowid IN (SELECT value FROM json_each(groups.value)))""",
            [json.dumps({group: sorted(keys) for group, keys in groups.items()}), _expression(condition)],
        )
        return {int(group) for (group,) in cursor.fetchall()}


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
