"""Links within a topic: what came before, what came after, and what happened alongside."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils.timesince import timesince

from clustering.links.found import Found, Sketch, quote, shared_terms, sketch
from clustering.models import Cluster, Link

_NEIGHBOURS = 8


def links_in_time(cluster: Cluster) -> Iterator[Found]:
    thread = Cluster.objects.filter(topic=cluster.topic_id, merged_into=None).exclude(pk=cluster.pk)
    before = sketch(
        thread.filter(first_published__lte=cluster.first_published).order_by("-first_published")[:_NEIGHBOURS]
    )
    after = sketch(thread.filter(first_published__gt=cluster.first_published).order_by("first_published")[:_NEIGHBOURS])
    if not before and not after:
        return
    overflow = Cluster.objects.filter(Q(pk=cluster.continues_id or 0) | Q(continues=cluster))
    for other in overflow.values_list("pk", flat=True)[:_NEIGHBOURS]:
        kind = Link.Kind.EARLIER if other == cluster.continues_id else Link.Kind.LATER
        yield Found(kind, other, "The same event: one cluster grew too large, and the other continues it.")

    alongside = [other for other in (*before, *after) if _same_day(cluster, other)]
    for kind, others in ((Link.Kind.EARLIER, before), (Link.Kind.LATER, after)):
        yield from _closest(cluster, kind, [other for other in others if other not in alongside])
    yield from _closest(cluster, Link.Kind.SAME_DAY, alongside)


def _same_day(cluster: Cluster, other: Sketch) -> bool:
    """Both began on one day, and neither was over before the other began."""
    overlap = max(cluster.first_published, other.first_published) <= min(cluster.last_published, other.last_published)
    return overlap and cluster.first_published.date() == other.first_published.date()


def _closest(cluster: Cluster, kind: Link.Kind, nearest_first: list[Sketch]) -> Iterator[Found]:
    """The most alike, unless a nearer one is almost as alike."""
    options = [(shared_terms(cluster.terms, other.terms), other) for other in nearest_first]
    most = max((len(shared) for shared, _ in options), default=0)
    for shared, other in options:
        if len(shared) >= max(most - 1, 1):
            start, end = sorted((cluster.first_published, other.first_published))
            gap = timesince(start, end, depth=1)
            when = "the same day" if kind == Link.Kind.SAME_DAY else f"{gap} {kind.value}"
            yield Found(kind, other.pk, f"In this topic, {when}. Both are about {quote(shared)}.")
            return
