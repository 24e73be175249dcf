"""Parses a query. NOT binds most tightly, then AND (which may be left out), then OR."""

import itertools
import re
from collections import deque
from datetime import UTC, datetime, tzinfo

from clustering.search.lexer import read_tokens
from clustering.search.query import Before, Node, Phrase, Query, QueryError, all_of, any_of, negate

MAX_CHARACTERS = 2000
MAX_WORDS = 200
MAX_NESTING = 10

# Null characters and lone surrogates, which neither a page nor PostgreSQL can hold.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

Tokens = deque[str | Node]


def parse_query(text: str, zone: tzinfo = UTC) -> Query:
    """Dates that name no time zone are read in `zone`."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"The query has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,} or fewer.")
    text = UNSTORABLE.sub(" ", text).strip()
    tokens = deque(read_tokens(text, zone))
    _check_size(tokens)
    _check_brackets(tokens)
    return Query(text, _read_alternatives(tokens))


def older_query_text(query: Query, oldest: datetime) -> str:
    """The query that continues a truncated search from `Matches.oldest`.

    A `before:` left by the previous page is replaced, so that the query does not grow with each page.
    """
    text = query.text
    tokens = list(read_tokens(text, UTC))
    if _has_outer_or(tokens):
        text = f"({text})"
    elif len(tokens) > 1 and isinstance(tokens[-1], Before) and tokens[-2] not in ("AND", "NOT"):
        text = re.sub(r"\s+before:[\w:.+-]+$", "", text)
    return f"{text} before:{oldest.astimezone(UTC).isoformat().replace('+00:00', 'Z')}"


def _has_outer_or(tokens: list[str | Node]) -> bool:
    depths = itertools.accumulate((token == "(") - (token == ")") for token in tokens)
    return any(token == "OR" and depth == 0 for token, depth in zip(tokens, depths, strict=True))


def _check_size(tokens: Tokens) -> None:
    conditions = [token for token in tokens if not isinstance(token, str)]
    if not conditions:
        raise QueryError("There is nothing to search for. Type a word, or a filter such as lang:en.")
    size = sum(len(node.words) if isinstance(node, Phrase) else 1 for node in conditions)
    if size > MAX_WORDS:
        raise QueryError(f"The query has {size} words and filters. Shorten it to {MAX_WORDS} or fewer.")


def _check_brackets(tokens: Tokens) -> None:
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth < 0:
            raise QueryError("A closing bracket has no opening one. Add ( before it, or remove it.")
        if depth > MAX_NESTING:
            raise QueryError(f"Brackets are nested more than {MAX_NESTING} deep. Remove some of them.")
    if depth:
        raise QueryError("An opening bracket is never closed. Add ) after it, or remove it.")


def _read_alternatives(tokens: Tokens) -> Node:
    parts = [_read_requirements(tokens)]
    while _take_operator(tokens, "OR"):
        parts.append(_read_requirements(tokens))
    return any_of(parts)


def _read_requirements(tokens: Tokens) -> Node:
    parts = [_read_condition(tokens)]
    while tokens and tokens[0] not in ("OR", ")"):
        _take_operator(tokens, "AND")
        parts.append(_read_condition(tokens))
    return all_of(parts)


def _read_condition(tokens: Tokens) -> Node:
    negated = False
    while _take_operator(tokens, "NOT"):
        negated = not negated
    token = tokens.popleft()
    if token == "(":
        token = _read_alternatives(tokens)
        tokens.popleft()
    elif token == ")":
        raise QueryError("A pair of brackets is empty. Put a word inside, or remove them.")
    elif isinstance(token, str):
        raise _missing_operand(token, "before")
    return negate(token) if negated else token


def _take_operator(tokens: Tokens, operator: str) -> bool:
    if not tokens or tokens[0] != operator:
        return False
    tokens.popleft()
    if not tokens or tokens[0] in ("AND", "OR", ")"):
        raise _missing_operand(operator, "after")
    return True


def _missing_operand(operator: str, side: str) -> QueryError:
    return QueryError(
        f"{operator} needs a word {side} it. Add one, or write “{operator.lower()}” to search for the word itself."
    )
