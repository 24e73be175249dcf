"""The clusters that are worth scoring against a topic, whatever their words. Every query here uses an index."""

from collections.abc import Collection

from clustering.models import Centroid, Cluster

CLUSTERS_UNSEARCHED = 300


def in_topics(topic_ids: Collection[int]) -> list[int]:
    """The clusters of these shared topics, oldest first. They may share only a place or a subject with the examples."""
    clusters = Cluster.objects.live().filter(topic__in=topic_ids)
    return list(clusters.order_by("first_published", "pk").values_list("pk", flat=True))


def first_and_latest(first_day: float) -> set[int]:
    """The news of the topic's first day, and the latest news."""
    by_time = Centroid.objects.order_by("last_day").values_list("pk", flat=True)
    return {*by_time.filter(last_day__gte=first_day)[:CLUSTERS_UNSEARCHED], *by_time.reverse()[:CLUSTERS_UNSEARCHED]}


def background(day: float, count: int) -> list[int]:
    """The `count` clusters just before this day. If the archive has too few, later ones make up the number."""
    by_time = Centroid.objects.order_by("last_day").values_list("pk", flat=True)
    earlier = list(by_time.filter(last_day__lt=day).reverse()[:count])
    return [*earlier, *by_time.filter(last_day__gte=day)[: count - len(earlier)]]
