"""Links to other topics: the same people, the same place, a similar subject. The search index finds the candidates."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import combinations
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.engine.text.words import split_words
from clustering.links.common_names import CommonNames
from clustering.links.found import ComparedCluster, FoundLink, comparison_query, quote, shared_terms
from clustering.links.names import find_names, is_ordinary_word, is_written_as_name, mentions
from clustering.models import Cluster, Link
from clustering.search.find import find_clusters, newest_cluster_ids
from clustering.search.query import Before, Language, Node, Not, Phrase, Query, all_of, any_of
from scraper.models import Story

_STORIES_SEARCHED = 30
_DAYS_BEFORE, _DAYS_AFTER = timedelta(days=90), timedelta(days=7)
_LEADING_TERMS = 4
_SIMILAR_TERMS = 3
_LEADING_NAME_TERMS = 2
_BUSY_NAME_CLUSTERS = 4
_TEXTS_READ = 12


def links_across_topics(cluster: Cluster, common: CommonNames) -> Iterator[FoundLink]:
    if len(cluster.terms) < _SIMILAR_TERMS:
        return
    names = find_names(cluster.headline, cluster.extract, cluster.terms, cluster.language)
    for kind, found in ((Link.Kind.SAME_PEOPLE, names.people), (Link.Kind.SAME_PLACE, names.places)):
        for name in [name for name in found if _is_about(cluster, name) and name not in common][:1]:
            other = _most_alike(cluster, common, _also_about(cluster, common, name))
            if other and is_written_as_name(name, _texts_with(cluster, name)):
                yield FoundLink(kind, other.pk, f"{name} is among the main names of both.", name)

    leading = [term for term in cluster.terms if term not in common][:_LEADING_TERMS]
    pairs = combinations(map(_phrase, leading), 2)
    if other := _most_alike(cluster, common, _search(cluster, any_of(map(all_of, pairs)))):
        shared = common.shared_with(other.terms)
        if len(shared) >= _SIMILAR_TERMS and _count_ordinary(cluster, shared) >= _SIMILAR_TERMS - 1:
            yield FoundLink(Link.Kind.SIMILAR, other.pk, f"Both are about {quote(shared)}.")


def _is_about(cluster: Cluster | ComparedCluster, name: str) -> bool:
    """Whether a word of the name is one of the cluster's first terms, or a term that its headline has."""
    return any(
        word in cluster.terms[:_LEADING_NAME_TERMS] or (word in cluster.terms and mentions(cluster.headline, word))
        for word in name.split()
    )


def _also_about(cluster: Cluster, common: CommonNames, name: str) -> list[ComparedCluster]:
    """The other clusters that feature this name.

    They must share another term too if many do, or if it is an acronym, which may be a thing as general as DNA.
    """
    in_name = shared_terms(name.split(), cluster.terms)
    telling = " ".join(word for word in in_name if word not in common)
    others = [
        other for other in _search(cluster, _phrase(name)) if in_name[-1] in other.terms and _is_about(other, telling)
    ]
    if len(others) < _BUSY_NAME_CLUSTERS and not name.isupper():
        return others
    return [other for other in others if set(common.shared_with(other.terms)) - set(in_name)]


def _most_alike(cluster: Cluster, common: CommonNames, others: Sequence[ComparedCluster]) -> ComparedCluster | None:
    def likeness(other: ComparedCluster) -> tuple[int, timedelta]:
        return len(common.shared_with(other.terms)), -abs(other.first_published - cluster.first_published)

    return max(others, key=likeness, default=None)


def _count_ordinary(cluster: Cluster, terms: Sequence[str]) -> int:
    text = " ".join([cluster.headline, *(text for (text,) in _texts([cluster.headline_story_id or 0]))])
    return sum(is_ordinary_word(term, text, cluster.language) for term in terms)


def _texts_with(cluster: Cluster, name: str) -> list[str]:
    """The texts of some stories that have the name's words, with whatever capitals."""
    matches = find_clusters(_around(cluster, _phrase(name)), _STORIES_SEARCHED).clusters
    # A cluster's weakest match is the likeliest to have them in its text, and not just in its title.
    return [text for (text,) in _texts(match.story_ids[-1] for match in matches[:_TEXTS_READ])]


def _phrase(text: str) -> Phrase:
    return Phrase(tuple(split_words(text)))


def _around(cluster: Cluster, condition: Node) -> Query:
    after, before = Not(Before(cluster.first_published - _DAYS_BEFORE)), Before(cluster.last_published + _DAYS_AFTER)
    return Query("", all_of([condition, Language(cluster.language), after, before]))


def _search(cluster: Cluster, condition: Node) -> list[ComparedCluster]:
    """Clusters of other topics, from around the same time, in which a story meets the condition."""
    query = _around(cluster, condition)
    # The cluster's own stories match too, so the limit is raised to leave room for others.
    matching = newest_cluster_ids(query, _STORIES_SEARCHED + min(cluster.story_count, 2 * _STORIES_SEARCHED))
    others = _compared_clusters(matching)
    return [other for other in others if other.topic_id != cluster.topic_id]


@comparison_query
def _compared_clusters(cluster_ids: Id) -> QuerySet[Cluster]:
    return Cluster.objects.filter(pk__in=cluster_ids).order_by("pk")


@prepared
def _texts(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list("text")
