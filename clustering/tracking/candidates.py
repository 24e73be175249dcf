"""The few clusters of the archive that are worth scoring against a topic. Every query here is bounded by an index."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import combinations

from clustering.engine.text.words import split_words
from clustering.models import Centroid, Cluster
from clustering.search import Query, find_clusters
from clustering.search.keys import EPOCH
from clustering.search.query import Before, Node, Phrase, all_of, any_of

WORDS_SEARCHED = 14
STORIES_A_WORD = 60
STORIES_A_SEARCH = 200
CLUSTERS_OF_TOPICS = 300
CLUSTERS_UNSEARCHED = 300
_FIRST_DAYS = 7


class Finder:
    """Searches for candidates.

    A search gives only its newest matches, so strict ones are added to reach further back.
    """

    def __init__(self, first_day: float) -> None:
        self._early = Before(EPOCH + timedelta(days=first_day + _FIRST_DAYS))
        self._searched: set[Node] = set()

    def search(self, words: Sequence[str], place_names: Sequence[str]) -> set[int]:
        """The ids of the clusters found. Searches that this finder has made before are not repeated."""
        phrases = [Phrase((word,)) for word in words[:WORDS_SEARCHED]]
        place = any_of(Phrase(tuple(split_words(name))) for name in place_names)
        two_words = _some_of(2, phrases[:6])
        conditions = [place, two_words, _some_of(3, phrases[:5]), all_of([any_of([place, two_words]), self._early])]
        found = [self._search_once(phrase, STORIES_A_WORD) for phrase in phrases]
        found += [self._search_once(condition, STORIES_A_SEARCH) for condition in conditions]
        return set().union(*found)

    def _search_once(self, condition: Node, limit: int) -> list[int]:
        if condition in self._searched:
            return []
        self._searched.add(condition)
        return [match.cluster_id for match in find_clusters(Query("", condition), limit).clusters]


def in_same_topics(cluster_ids: Collection[int]) -> set[int]:
    """The newest clusters in the topics of these. They may share only a place or a subject, which search would miss."""
    topics = set(Cluster.objects.filter(pk__in=cluster_ids).values_list("topic", flat=True))
    newest = Cluster.objects.filter(topic__in=topics).order_by("-last_published", "pk").values_list("pk", flat=True)
    return set(newest[:CLUSTERS_OF_TOPICS])


def first_and_latest(first_day: float) -> set[int]:
    """The news of the topic's first day, and the latest news, whatever their words."""
    by_time = Centroid.objects.order_by("last_day").values_list("pk", flat=True)
    return {*by_time.filter(last_day__gte=first_day)[:CLUSTERS_UNSEARCHED], *by_time.reverse()[:CLUSTERS_UNSEARCHED]}


def background(day: float, count: int) -> list[int]:
    """The `count` clusters just before this day. If the archive has too few, later ones make up the number."""
    by_time = Centroid.objects.order_by("last_day").values_list("pk", flat=True)
    earlier = list(by_time.filter(last_day__lt=day).reverse()[:count])
    return [*earlier, *by_time.filter(last_day__gte=day)[: count - len(earlier)]]


def _some_of(count: int, phrases: Sequence[Phrase]) -> Node:
    return any_of(map(all_of, combinations(sorted(phrases, key=lambda phrase: phrase.words), count)))
