"""A tsvector for each key, with a GIN index. Terms go in as they are, past PostgreSQL's own parser."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import connection

from clustering.search.query import EVERYTHING, NOTHING, And, Node, Not, Or, Phrase, all_of, any_of, negate
from clustering.search.terms import EVERY_STORY

# A tsvector forgets positions past these limits. Such a story keeps its terms in order too, for phrases.
MAX_POSITION = 16_383
MAX_POSITIONS_OF_A_TERM = 255


def add(terms_by_key: Mapping[int, str]) -> None:
    with connection.cursor() as cursor, cursor.copy("COPY search_terms (key, terms, overflow) FROM STDIN") as copy:
        for key, joined in terms_by_key.items():
            terms = joined.split()
            counts = Counter(terms)
            if len(terms) < MAX_POSITION and max(counts.values()) <= MAX_POSITIONS_OF_A_TERM:
                copy.write_row((key, " ".join([f"{term}:{place}" for place, term in enumerate(terms, 1)]), None))
            else:
                copy.write_row((key, " ".join(counts), f" {' '.join(terms)} "))


def remove(terms_by_key: Mapping[int, str | None]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search_terms WHERE key = ANY(%s)", [list(terms_by_key)])
    return list(terms_by_key)


def clear() -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search_terms")


def newest_keys(condition: Node, keys: range, limit: int) -> list[int]:
    loose = _without_word_order(condition)
    check, parameters = ("true", []) if loose == condition else _exact_check(condition)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT key FROM (
                    SELECT * FROM search_terms WHERE terms @@ %s::tsquery AND key >= %s AND key < %s
                    ORDER BY key + 0 DESC OFFSET 0
                ) AS candidates WHERE {check} LIMIT %s""",
            [_tsquery(loose), keys.start, keys.stop, *parameters, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def matching_groups(condition: Node, groups: Mapping[int, Sequence[int]]) -> set[int]:
    check, parameters = _exact_check(condition)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT id FROM unnest(%s::bigint[], %s::text[]) AS groups (id, keys) WHERE EXISTS (
                    SELECT FROM (SELECT * FROM search_terms WHERE key = ANY(keys::bigint[]) OFFSET 0) AS members
                    WHERE {check})""",
            [list(groups), ["{" + ",".join(map(str, keys)) + "}" for keys in groups.values()], *parameters],
        )
        return {group for (group,) in cursor.fetchall()}


def _without_word_order(node: Node, negated: bool = False) -> Node:
    """A condition that the index can answer alone, and that every true match meets."""
    if isinstance(node, Not):
        return negate(_without_word_order(node.part, not negated))
    if isinstance(node, And | Or):
        combine = all_of if isinstance(node, And) else any_of
        return combine(_without_word_order(part, negated) for part in node.parts)
    if isinstance(node, Phrase) and len(node.words) > 1:
        return NOTHING if negated else all_of(Phrase((term,)) for term in node.words)
    return node


def _tsquery(node: Node) -> str:
    if node == EVERYTHING:
        return EVERY_STORY
    if isinstance(node, Not):
        return f"!({_tsquery(node.part)})"
    if isinstance(node, And | Or):
        return "(" + (" & " if isinstance(node, And) else " | ").join(map(_tsquery, node.parts)) + ")"
    assert isinstance(node, Phrase)
    return " <-> ".join(f"'{term}'" for term in node.words)


def _exact_check(node: Node) -> tuple[str, list[str]]:
    if _without_word_order(node) == node:
        return "terms @@ %s::tsquery", [_tsquery(node)]
    if isinstance(node, Not):
        check, parameters = _exact_check(node.part)
        return f"NOT {check}", parameters
    if isinstance(node, And | Or):
        checks = [_exact_check(part) for part in node.parts]
        joined = (" AND " if isinstance(node, And) else " OR ").join(check for check, _ in checks)
        return f"({joined})", [parameter for _, parameters in checks for parameter in parameters]
    assert isinstance(node, Phrase)
    return "coalesce(strpos(overflow, %s) > 0, terms @@ %s::tsquery)", [f" {' '.join(node.words)} ", _tsquery(node)]
