"""Links to other topics: the same people, the same place, a similar subject. The search index finds the candidates."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import combinations

from django.db.models import QuerySet

from clustering.database.prepared import Id
from clustering.engine.text.words import split_words
from clustering.links.found import ComparedCluster, FoundLink, comparison_query, quote, shared_terms
from clustering.links.names import find_names
from clustering.models import Cluster, Link
from clustering.search.find import newest_cluster_ids
from clustering.search.query import Before, Language, Node, Not, Phrase, Query, all_of, any_of

_STORIES_SEARCHED = 30
_DAYS_BEFORE, _DAYS_AFTER = timedelta(days=90), timedelta(days=7)
_LEADING_TERMS = 4
_SIMILAR_TERMS = 3
_COMMON_NAME_CLUSTERS = 4


def links_across_topics(cluster: Cluster) -> Iterator[FoundLink]:
    if len(cluster.terms) < _SIMILAR_TERMS:
        return
    names = find_names(cluster.headline, cluster.extract, cluster.terms, cluster.language)
    for kind, found in ((Link.Kind.SAME_PEOPLE, names.people), (Link.Kind.SAME_PLACE, names.places)):
        for name in found[:1]:
            if other := _most_alike(cluster, _also_about(cluster, name)):
                evidence = f"{name} is among the main names of both."
                yield FoundLink(kind, other.pk, evidence, name)

    pairs = combinations(map(_phrase, cluster.terms[:_LEADING_TERMS]), 2)
    named = {word for name in (*names.people, *names.places) for word in name.split()}
    if other := _most_alike(cluster, _search(cluster, any_of(map(all_of, pairs)))):
        shared = shared_terms(cluster.terms, other.terms)
        if len(shared) >= _SIMILAR_TERMS and len(set(shared) - named) >= _SIMILAR_TERMS - 1:
            yield FoundLink(Link.Kind.SIMILAR, other.pk, f"Both are about {quote(shared)}.")


def _also_about(cluster: Cluster, name: str) -> list[ComparedCluster]:
    """The other clusters that feature this name. If many do, the name means little, so they must share another term."""
    in_name = shared_terms(name.split(), cluster.terms)
    others = [other for other in _search(cluster, _phrase(name)) if in_name[-1] in other.terms]
    if len(others) < _COMMON_NAME_CLUSTERS:
        return others
    return [other for other in others if set(shared_terms(cluster.terms, other.terms)) - set(in_name)]


def _most_alike(cluster: Cluster, others: Sequence[ComparedCluster]) -> ComparedCluster | None:
    def likeness(other: ComparedCluster) -> tuple[int, timedelta]:
        return len(shared_terms(cluster.terms, other.terms)), -abs(other.first_published - cluster.first_published)

    return max(others, key=likeness, default=None)


def _phrase(text: str) -> Phrase:
    return Phrase(tuple(split_words(text)))


def _search(cluster: Cluster, condition: Node) -> list[ComparedCluster]:
    """Clusters of other topics, from around the same time, in which a story meets the condition."""
    after, before = Not(Before(cluster.first_published - _DAYS_BEFORE)), Before(cluster.last_published + _DAYS_AFTER)
    query = Query("", all_of([condition, Language(cluster.language), after, before]))
    # The cluster's own stories match too, so the limit is raised to leave room for others.
    matching = newest_cluster_ids(query, _STORIES_SEARCHED + min(cluster.story_count, 2 * _STORIES_SEARCHED))
    others = _compared_clusters(matching)
    return [other for other in others if other.topic_id != cluster.topic_id]


@comparison_query
def _compared_clusters(cluster_ids: Id) -> QuerySet[Cluster]:
    return Cluster.objects.filter(pk__in=cluster_ids).order_by("pk")
