"""What the finders of automatic links compare, and what they return."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet, Subquery

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Link

_WORDS_QUOTED = 4


class FoundLink(NamedTuple):
    kind: Link.Kind
    cluster_id: int
    evidence: str
    detail: str = ""  # the shared name, which the label shows


class ComparedCluster(NamedTuple):
    """The fields of a cluster that links are found from. They load much more quickly than the whole model."""

    pk: int
    topic_id: int
    headline: str
    terms: list[str]
    first_published: datetime
    last_published: datetime


def comparison_query(
    build: Callable[[Id], QuerySet[Cluster]],
) -> Callable[[int | Iterable[int]], list[ComparedCluster]]:
    """Like `prepared`, for a query of clusters, but each row is a `ComparedCluster`."""
    rows = prepared(lambda ids: build(ids).values_list(*ComparedCluster._fields))
    return lambda ids: list(map(ComparedCluster._make, rows(ids)))


def field_of(cluster_id: Id, field: str) -> Subquery:
    """A field of the cluster, as a subquery, because a prepared query can be given only ids."""
    return Subquery(Cluster.objects.filter(pk=cluster_id).values(field)[:1])


def shared_terms(own: Sequence[str], other: Sequence[str]) -> list[str]:
    """Those of `own` that are also in `other`, ignoring case and a plural s."""
    theirs = {term.lower().removesuffix("s") for term in other}
    return [term for term in own if term.lower().removesuffix("s") in theirs]


def quote(words: Sequence[str]) -> str:
    *first, last = (f"“{word}”" for word in words[:_WORDS_QUOTED])
    return f"{', '.join(first)} and {last}" if first else last
