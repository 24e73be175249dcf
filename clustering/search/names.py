"""An editor's name for a cluster is searched as if it were part of the headline of each of its stories.

The index holds only stories, which move between clusters. Names are few, so they are read with each query instead.
"""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import prepared
from clustering.engine.text.words import split_terms
from clustering.models import Cluster
from clustering.search.query import EVERYTHING, And, Node, Not, Or, Phrase, Query, all_of, any_of, negate
from clustering.search.terms import index_form, phrase_forms

NAMES_REMEMBERED = 20_000


def queries_for_named(query: Query) -> dict[Query, dict[int, str]]:
    """The names, by cluster id, that hold a part of the query. Grouped by what their stories must still meet."""
    groups: dict[Query, dict[int, str]] = defaultdict(dict)
    for cluster_id, name, language in _names() if query.wanted_phrases else ():
        if any(_holds(name, language, phrase) for phrase in query.wanted_phrases):
            groups[Query(query.text, _remainder(query.root, name, language))][cluster_id] = name
    return groups


@lru_cache(maxsize=NAMES_REMEMBERED)
def name_terms(name: str, language: str) -> str:
    """With a space on both sides, as ranking expects of a title."""
    return f" {index_form(' '.join(split_terms(name, language)))} "


def _holds(name: str, language: str, phrase: Phrase) -> bool:
    return any(f" {' '.join(form)} " in name_terms(name, language) for form in phrase_forms(phrase.words, language))


def _remainder(node: Node, name: str, language: str) -> Node:
    match node:
        case Phrase() if _holds(name, language, node):
            return EVERYTHING
        case Not(part):
            return negate(_remainder(part, name, language))
        case And(parts) | Or(parts):
            return (all_of if isinstance(node, And) else any_of)(_remainder(part, name, language) for part in parts)
    return node


@prepared
def _names() -> QuerySet[Any]:
    return Cluster.objects.filter(renamed=True).values_list("pk", "headline", "language")
