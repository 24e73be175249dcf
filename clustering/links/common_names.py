"""Which names are all over the news around a cluster. Two clusters that share such a name need not be related."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.links.found import field_of, shared_terms
from clustering.links.names import mentions
from clustering.models import Cluster, ClusterQuerySet

_CLUSTERS_EACH_SIDE = 150
_COMMON_SHARE = 0.04
_FEWEST_TOPICS = 5


class CommonNames:
    """A name is common if the headlines and extracts of many other topics of the time have it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._known: dict[str, bool] = {}

    def __contains__(self, name: str) -> bool:
        if name not in self._known:
            self._known[name] = not name.islower() and self._is_common(name)
        return self._known[name]

    def shared_with(self, other_terms: list[str]) -> list[str]:
        """The cluster's terms that are among these too, apart from common names."""
        return [term for term in shared_terms(self._cluster.terms, other_terms) if term not in self]

    def _is_common(self, name: str) -> bool:
        topics = {topic for topic, text in self._other_news if mentions(text, name)}
        return len(topics) >= max(_FEWEST_TOPICS, _COMMON_SHARE * len(self._other_news))

    @cached_property
    def _other_news(self) -> list[tuple[int, str]]:
        cluster = self._cluster
        return [
            (topic, f"{headline} {extract}")
            for topic, language, headline, extract in (*_just_before(cluster.pk), *_just_after(cluster.pk))
            if topic != cluster.topic_id and language == cluster.language
        ]


@prepared
def _just_before(cluster_id: Id) -> QuerySet[Any]:
    earlier = Cluster.objects.filter(last_published__lte=field_of(cluster_id, "last_published"))
    return _nearest(earlier.order_by("-last_published"))


@prepared
def _just_after(cluster_id: Id) -> QuerySet[Any]:
    later = Cluster.objects.filter(last_published__gt=field_of(cluster_id, "last_published"))
    return _nearest(later.order_by("last_published"))


def _nearest(clusters: ClusterQuerySet) -> QuerySet[Any]:
    return clusters.live().values_list("topic", "language", "headline", "extract")[:_CLUSTERS_EACH_SIDE]
