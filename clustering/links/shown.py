"""The links that a cluster shows: editors' own, then the automatic ones that they have not removed."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Q, QuerySet

from clustering.database.prepared import Id, prepared
from clustering.links.across_topics import links_across_topics
from clustering.links.common_names import CommonNames
from clustering.links.found import FoundLink
from clustering.links.in_time import links_in_time
from clustering.lookups import clusters_by_id
from clustering.models import Cluster, Link

_CACHE_SECONDS = 300
_OPPOSITES = {
    Link.Kind.CAUSE: Link.Kind.EFFECT,
    Link.Kind.EFFECT: Link.Kind.CAUSE,
    Link.Kind.EARLIER: Link.Kind.LATER,
    Link.Kind.LATER: Link.Kind.EARLIER,
}


@dataclass(frozen=True)
class TypedLink:
    kind: Link.Kind
    label: str
    cluster: Cluster
    evidence: str
    # The id of the `Link` row, if an editor added the link.
    link_id: int | None = None


def links_of(cluster: Cluster) -> list[TypedLink]:
    """The cluster's links. There is at most one automatic link to any other cluster."""
    links, settled = _editors_links(cluster)
    found = _automatic_links(cluster)
    others = clusters_by_id(each.cluster_id for each in found)
    for kind, cluster_id, evidence, detail in found:
        if cluster_id in others and others[cluster_id].is_live and cluster_id not in settled:
            settled.add(cluster_id)
            label = f"{kind.label}: {detail}" if detail else kind.label
            links.append(TypedLink(kind, label, others[cluster_id], evidence))
    return links


def _automatic_links(cluster: Cluster) -> list[FoundLink]:
    topic = cluster.topic
    key = f"links:{cluster.pk}:{cluster.story_count}:{cluster.rank}:{topic.pk}:{topic.cluster_count}"
    found: list[FoundLink] | None = cache.get(key)
    if found is None:
        common = CommonNames(cluster)
        found = [*links_in_time(cluster, common), *links_across_topics(cluster, common)]
        cache.set(key, found, _CACHE_SECONDS)
    return found


def _editors_links(cluster: Cluster) -> tuple[list[TypedLink], set[int]]:
    """The links that editors added, and the ids of the clusters that must get no automatic link.

    Those are the cluster itself and any that an editor has linked to it or unlinked. Both results follow merges.
    """
    rows: list[Link] = _stored_links(cluster.pk)
    if not rows:
        return [], {cluster.pk}
    ends = {pk for row in rows for pk in (row.origin_id, row.target_id)}
    survivor_ids = dict(Cluster.objects.filter(pk__in=ends).survivor_pairs())
    survivors = clusters_by_id(survivor_ids.values())
    links: dict[tuple[int, str], TypedLink] = {}
    settled = {cluster.pk}
    for row in rows:
        origin, target = (survivors[survivor_ids[pk]] for pk in (row.origin_id, row.target_id))
        kind = Link.Kind(row.kind)
        other, kind = (target, kind) if origin == cluster else (origin, _OPPOSITES.get(kind, kind))
        settled.add(other.pk)
        if not row.suppressed and other != cluster:
            links[other.pk, kind] = TypedLink(kind, kind.label, other, row.note or "Linked by an editor.", row.pk)
    return list(links.values()), settled


@prepared
def _stored_links(cluster_id: Id) -> QuerySet[Link]:
    own = Cluster.objects.with_absorbed(cluster_id).values("pk")
    return Link.objects.filter(Q(origin__in=own) | Q(target__in=own)).order_by("pk")
