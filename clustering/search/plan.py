"""Turns a query into what a back end runs: ranges of keys, each with a tree that holds only index terms."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

from clustering.search.keys import ALL_KEYS, key_at
from clustering.search.query import (
    EVERYTHING,
    NOTHING,
    And,
    Before,
    Language,
    Node,
    Not,
    Outlet,
    Phrase,
    Query,
    all_of,
    any_of,
    leaves,
    negate,
)
from clustering.search.terms import EVERY_STORY, LANGUAGE_PREFIX, phrase_forms


@dataclass(frozen=True)
class Period:
    keys: range
    condition: Node


def plan_periods(query: Query, languages: list[str]) -> list[Period]:
    """The periods to search, newest first.

    Time is cut at each date in the query, so that each date filter is either true or false for a whole period.
    """
    cuts = {key_at(leaf.moment) for leaf, _ in leaves(query.root) if isinstance(leaf, Before)}
    edges = sorted({ALL_KEYS.start, *cuts, ALL_KEYS.stop}, reverse=True)
    periods = [
        Period(range(start, stop), _across_languages(query.root, languages, start))
        for stop, start in itertools.pairwise(edges)
    ]
    return [period for period in periods if period.condition != NOTHING]


def _across_languages(root: Node, languages: list[str], key: int) -> Node:
    """One condition for all languages.

    Each stems words its own way, so its stems are sought only in its own stories.
    """
    languages_by_condition = defaultdict(list)
    for language in languages:
        languages_by_condition[_simplify(root, language, key)].append(Phrase((LANGUAGE_PREFIX + language,)))
    if len(languages_by_condition) == 1:
        [condition] = languages_by_condition
        return Phrase((EVERY_STORY,)) if condition == EVERYTHING else condition
    return any_of(
        all_of([any_of(language_terms), condition]) for condition, language_terms in languages_by_condition.items()
    )


def _simplify(node: Node, language: str, key: int) -> Node:
    """The condition for a story of this language and key, with words turned into terms and filters decided."""
    match node:
        case Phrase(words):
            return any_of(map(Phrase, phrase_forms(words, language)))
        case Outlet(terms):
            return all_of(Phrase((term,)) for term in terms)
        case Language(code):
            return EVERYTHING if code == language else NOTHING
        case Before(moment):
            return EVERYTHING if key < key_at(moment) else NOTHING
        case Not(part):
            return negate(_simplify(part, language, key))
        case _:
            combine = all_of if isinstance(node, And) else any_of
            return combine(_simplify(part, language, key) for part in node.parts)
