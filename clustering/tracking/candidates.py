"""The few clusters of the archive that are worth scoring against a topic. Every query here is bounded by an index."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import combinations

from clustering.models import Centroid, Cluster
from clustering.search import Query, find_clusters
from clustering.search.query import Before, Node, Phrase, all_of, any_of

STORIES_A_SEARCH = 300
CLUSTERS_OF_TOPICS = 300
_SOON_AFTER = timedelta(days=3)


def search_recent(words: Sequence[str]) -> set[int]:
    """Loose searches find all of the latest news, and stricter ones reach further back."""
    return _search(_some_of(1, words[:12])) | _search(_some_of(2, words[:7])) | _search(_some_of(3, words[:5]))


def search_around(words: Sequence[str], moment: datetime) -> set[int]:
    """However long ago a topic began, its first days are found."""
    return _search(all_of([_some_of(2, words[:7]), Before(moment + _SOON_AFTER)]))


def in_same_topics(cluster_ids: Collection[int]) -> set[int]:
    """These may share no word with the examples, only a place or a subject."""
    topics = set(Cluster.objects.filter(pk__in=cluster_ids).values_list("topic", flat=True))
    newest = Cluster.objects.filter(topic__in=topics).order_by("-pk").values_list("pk", flat=True)
    return set(newest[:CLUSTERS_OF_TOPICS])


def just_before(day: float, count: int) -> list[int]:
    return list(Centroid.objects.filter(last_day__lt=day).order_by("-last_day").values_list("pk", flat=True)[:count])


def _some_of(count: int, words: Sequence[str]) -> Node:
    groups = combinations([Phrase((word,)) for word in words], min(count, max(len(words), 1)))
    return any_of(map(all_of, groups))


def _search(condition: Node) -> set[int]:
    return {match.cluster_id for match in find_clusters(Query("", condition), STORIES_A_SEARCH).clusters}
