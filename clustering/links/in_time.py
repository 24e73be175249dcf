"""Links within a topic: what came before, what came after, and what happened alongside."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.timesince import timesince

from clustering.database.prepared import Id, prepared
from clustering.links.common_names import CommonNames
from clustering.links.found import ComparedCluster, FoundLink, comparison_query, field_of, quote
from clustering.models import Cluster, Link

_NEIGHBOURS = 8


def links_in_time(cluster: Cluster, common: CommonNames) -> Iterator[FoundLink]:
    before, after = _before(cluster.pk), _after(cluster.pk)
    if not before and not after:
        return
    for (other,) in _overflow(cluster.pk, cluster.continues_id or 0):
        kind = Link.Kind.EARLIER if other == cluster.continues_id else Link.Kind.LATER
        yield FoundLink(kind, other, "The same event: one cluster grew too large, and the other continues it.")

    alongside = [other for other in (*before, *after) if _same_day(cluster, other)]
    for kind, others in ((Link.Kind.EARLIER, before), (Link.Kind.LATER, after)):
        yield from _closest(cluster, common, kind, [other for other in others if other not in alongside])
    yield from _closest(cluster, common, Link.Kind.SAME_DAY, alongside)


@comparison_query
def _before(cluster_id: Id) -> QuerySet[Cluster]:
    earlier = _others_in_topic(cluster_id).filter(first_published__lte=field_of(cluster_id, "first_published"))
    return earlier.order_by("-first_published")[:_NEIGHBOURS]


@comparison_query
def _after(cluster_id: Id) -> QuerySet[Cluster]:
    later = _others_in_topic(cluster_id).filter(first_published__gt=field_of(cluster_id, "first_published"))
    return later.order_by("first_published")[:_NEIGHBOURS]


@prepared
def _overflow(cluster_id: Id, continued_id: Id) -> QuerySet[Any]:
    """The cluster that this one continues because it was full, and those that continue this one."""
    return Cluster.objects.filter(Q(pk=continued_id) | Q(continues=cluster_id)).values_list("pk")[:_NEIGHBOURS]


def _others_in_topic(cluster_id: Id) -> QuerySet[Cluster]:
    return Cluster.objects.live().filter(topic=field_of(cluster_id, "topic")).exclude(pk=cluster_id)


def _same_day(cluster: Cluster, other: ComparedCluster) -> bool:
    """Whether both began on the same day, and neither was over before the other began."""
    overlap = max(cluster.first_published, other.first_published) <= min(cluster.last_published, other.last_published)
    return overlap and cluster.first_published.date() == other.first_published.date()


def _closest(
    cluster: Cluster, common: CommonNames, kind: Link.Kind, nearest_first: list[ComparedCluster]
) -> Iterator[FoundLink]:
    """A link to the cluster that shares the most terms, or to one nearer in time that shares only one fewer."""
    options = [(common.shared_with(other.terms), other) for other in nearest_first]
    most = max((len(shared) for shared, _ in options), default=0)
    for shared, other in options:
        if len(shared) >= max(most - 1, 1):
            start, end = sorted((cluster.first_published, other.first_published))
            gap = timesince(start, end, depth=1)
            when = "the same day" if kind == Link.Kind.SAME_DAY else f"{gap} {kind.value}"
            yield FoundLink(kind, other.pk, f"In this topic, {when}. Both are about {quote(shared)}.")
            return
