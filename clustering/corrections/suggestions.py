"""Clusters and topics that an editor is likely to be looking for."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import combinations
from typing import NamedTuple

from clustering.corrections.history import active_corrections
from clustering.corrections.models import Correction
from clustering.engine.text.words import split_terms, split_words
from clustering.models import Cluster, Topic
from clustering.search import Query, find_clusters
from clustering.search.query import Before, Not, Phrase, all_of, any_of
from scraper.models import Story

Kind = Correction.Kind
SHOWN = 10
_KEYWORDS = 6
_STORIES_SEARCHED = 300
_STORIES_READ = 5
_OPENING = 1200
_TERMS_SHARED = 2
# The margins of time that are searched, one after the other. Search ranks only the newest matches, so the wide one
# alone could miss the closest days.
_REACHES = (timedelta(days=1), timedelta(days=30))


class Suggestion(NamedTuple):
    cluster: Cluster
    shared: Sequence[str] = ()


def similar_clusters(cluster: Cluster) -> list[Suggestion]:
    """The clusters that may be on the same event or a related one, likeliest first."""
    if not cluster.terms:  # An editor has just made it, and the writer has yet to find its terms.
        return clusters_for_stories([cluster.headline_story_id or 0], cluster.pk)
    text = " ".join([cluster.headline, cluster.extract, *cluster.terms])
    period = (cluster.first_published, cluster.last_published)
    return _most_alike(cluster.terms, text, period, cluster.pk)


def clusters_for_stories(story_ids: Collection[int], leaving: int) -> list[Suggestion]:
    """Clusters to which these stories might be moved from the cluster `leaving`."""
    stories = list(Story.objects.filter(pk__in=sorted(story_ids)[:_STORIES_READ]).order_by("published"))
    if not stories:
        return []
    text = " ".join(f"{story.title[:_OPENING]} {story.text[:_OPENING]}" for story in stories)
    keywords = _keywords(stories[0].title[:_OPENING] or stories[0].text[:_OPENING], text)
    return _most_alike(keywords, text, (stories[0].published, stories[-1].published), leaving)


def search_clusters(query: Query, other_than: int) -> list[Suggestion]:
    """The clusters that match the query in their stories, or in a name that an editor gave them."""
    naming = active_corrections().filter(kind__in=[Kind.RENAME_CLUSTER, Kind.CREATE_CLUSTER, Kind.SPLIT_CLUSTER])
    named = Cluster.objects.filter(pk__in=naming.values("cluster"), renamed=True, headline__icontains=query.text)
    ids = [*named.values_list("pk", flat=True)[:SHOWN], *_matching(query)[: 2 * SHOWN]]
    return [Suggestion(cluster) for cluster in _live(ids, other_than)]


def topics_of(suggestions: Sequence[Suggestion], other_than: int, name: str = "") -> list[Topic]:
    """Topics to offer: those of the suggested clusters, and those that editors have named.

    Given a `name`, the editors' topics that contain it come first. Otherwise their latest few come last.
    """
    named = Topic.objects.filter(curated=True, renamed=True, is_parent=False, name__icontains=name).order_by("-pk")
    found = [suggestion.cluster.topic for suggestion in suggestions]
    topics = [*named[:SHOWN], *found] if name else [*found, *named[: SHOWN // 2]]
    return [topic for topic in dict.fromkeys(topics) if topic.pk != other_than]


def storylines_of(suggestions: Sequence[Suggestion], other_than: int | None, name: str = "") -> list[Topic]:
    """Storylines to offer: those of the suggested clusters, then those that editors touched, then the most prominent.

    Given a `name`, only those that contain it are added, and they come first.
    """
    ids = [suggestion.cluster.topic.parent_id for suggestion in suggestions]
    storylines = Topic.objects.live().filter(is_parent=True)
    by_id = storylines.in_bulk(filter(None, ids))
    found = [by_id[pk] for pk in ids if pk in by_id]
    named = storylines.filter(name__icontains=name)
    in_use = Topic.objects.filter(parent__isnull=False, cluster_count__gt=0).values("parent")
    others = [
        *named.filter(curated=True).order_by("-pk")[: SHOWN // 2],
        *named.filter(pk__in=in_use).order_by("-rank")[: SHOWN // 2],
    ]
    return [each for each in dict.fromkeys(others + found if name else found + others) if each.pk != other_than]


def _keywords(title: str, text: str) -> list[str]:
    """The title's longer words, ordered by how often the text repeats them, with a bonus for capitalised ones."""
    words = dict.fromkeys(word for word in split_words(title) if len(word.encode()) > 3)
    return sorted(words, key=lambda word: (-min(text.count(word), 3) - word[0].isupper(), -len(word)))


def _most_alike(keywords: Sequence[str], text: str, period: tuple[datetime, datetime], own: int) -> list[Suggestion]:
    phrases = [Phrase(tuple(words)) for keyword in keywords[:_KEYWORDS] if (words := split_words(keyword))]
    if not phrases:
        return []
    any_two = any_of(map(all_of, combinations(phrases, min(len(phrases), 2))))
    ids = []
    for reach in _REACHES:
        ids += _matching(Query("", all_of([any_two, Not(Before(period[0] - reach)), Before(period[1] + reach)])))
    clusters = _live(ids, own)
    present = {language: set(split_terms(text, language)) for language in {each.language for each in clusters}}
    scored = []
    for cluster in clusters:
        known = present[cluster.language]
        shared = [term for term in cluster.terms if known.issuperset(split_terms(term, cluster.language))]
        weight = sum(1 / (3 + cluster.terms.index(term)) for term in shared)
        days_apart = max(cluster.first_published - period[1], period[0] - cluster.last_published, timedelta()).days
        if len(shared) >= _TERMS_SHARED or not cluster.terms:
            scored.append((weight / (1 + days_apart) ** 0.15, Suggestion(cluster, shared)))
    return [suggestion for _, suggestion in sorted(scored, key=lambda pair: -pair[0])[:SHOWN]]


def _matching(query: Query) -> list[int]:
    return [match.cluster_id for match in find_clusters(query, _STORIES_SEARCHED).clusters]


def _live(ids: Sequence[int], other_than: int) -> list[Cluster]:
    found = Cluster.objects.select_related("topic").in_bulk(ids)
    return [found[pk] for pk in dict.fromkeys(ids) if pk in found and pk != other_than and found[pk].is_live]
