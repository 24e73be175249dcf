"""Translates a condition into three checks for PostgreSQL.

From the cheapest to the exact one, they test for the words in any order, for pairs of words, and for whole phrases.
"""

import zlib
from collections.abc import Sequence

from clustering.search.query import EVERYTHING, NOTHING, And, Node, Not, Or, Phrase, all_of, any_of, negate
from clustering.search.terms import EVERY_STORY

PAIR_BITS = 4096


def without_word_order(node: Node, negated: bool = False) -> Node:
    """A condition that the index can answer alone, and that every true match meets."""
    if isinstance(node, Not):
        return negate(without_word_order(node.part, not negated))
    if isinstance(node, And | Or):
        combine = all_of if isinstance(node, And) else any_of
        return combine(without_word_order(part, negated) for part in node.parts)
    if isinstance(node, Phrase) and len(node.words) > 1:
        return NOTHING if negated else all_of(Phrase((term,)) for term in node.words)
    return node


def tsquery(node: Node) -> str:
    if node == EVERYTHING:
        return EVERY_STORY
    if isinstance(node, Not):
        # A query that only excludes makes GIN fetch and check every tsvector, so a term that all have is required.
        return f"({EVERY_STORY} & !({tsquery(node.part)}))"
    if isinstance(node, And | Or):
        return "(" + (" & " if isinstance(node, And) else " | ").join(map(tsquery, node.parts)) + ")"
    assert isinstance(node, Phrase)
    return " <-> ".join(f"'{term}'" for term in node.words)


def exact_check(node: Node) -> tuple[str, list[str]]:
    """The SQL, with its parameters, that tests the condition exactly.

    It fetches the story's tsvector, which is slow.
    """
    if without_word_order(node) == node:
        return "terms @@ %s::tsquery", [tsquery(node)]
    if isinstance(node, Not):
        check, parameters = exact_check(node.part)
        return f"NOT {check}", parameters
    if isinstance(node, And | Or):
        checks = [exact_check(part) for part in node.parts]
        joined = (" AND " if isinstance(node, And) else " OR ").join(check for check, _ in checks)
        return f"({joined})", [parameter for _, parameters in checks for parameter in parameters]
    assert isinstance(node, Phrase)
    return "coalesce(strpos(overflow, %s) > 0, terms @@ %s::tsquery)", [f" {' '.join(node.words)} ", tsquery(node)]


def pair_filter(terms: Sequence[str]) -> bytes:
    """A Bloom filter of neighbouring terms. It rules out most stories that have a phrase's words in another order."""
    bits = bytearray(PAIR_BITS // 8)
    for bit in _pair_bits(terms):
        bits[bit >> 3] |= 1 << (bit & 7)
    return bytes(bits)


def pair_check(node: Node) -> str:
    """SQL that tests only the Bloom filter of `pair_filter`. Every true match passes it, and few others do."""
    if isinstance(node, Or):
        return f"({' OR '.join(map(pair_check, node.parts))})"
    checks = []
    if isinstance(node, And):
        checks = [pair_check(part) for part in node.parts]
    elif isinstance(node, Phrase):
        checks = [f"get_bit(pairs, {bit}) = 1" for bit in _pair_bits(node.words)]
    return f"({' AND '.join(checks) or 'true'})"


def _pair_bits(terms: Sequence[str]) -> list[int]:
    encoded = " ".join(terms).encode().split()
    # Each checksum continues from that of the term before.
    checksums = map(zlib.crc32, encoded[1:], map(zlib.crc32, encoded), strict=False)
    return [checksum % PAIR_BITS for checksum in checksums]
