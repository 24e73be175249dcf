"""The clusters that are gaining independent outlets unusually fast."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Min
from django.utils import timezone

from clustering.lookups import current_generation
from clustering.models import Cluster, Membership

WINDOW = timedelta(hours=3)
FEWEST_OUTLETS = 3
MOST_BREAKING = 20
_CLUSTERS_COMPARED = 1000
_CLUSTERS_EXAMINED = 100
_FEWEST_COMPARED = 30
_CACHE_SECONDS = 60


class Breaking(NamedTuple):
    """A breaking cluster, with the number of outlets that first reported it during the last `WINDOW`."""

    cluster_id: int
    outlets_gained: int


def breaking_now() -> list[Breaking]:
    """The breaking clusters, fastest first. The list is cached until the clusters change, or for a minute at most."""
    key = f"breaking:{current_generation()}"
    found: list[Breaking] | None = cache.get(key)
    if found is None:
        found = find_breaking(timezone.now())
        cache.set(key, found, _CACHE_SECONDS)
    return found


def find_breaking(now: datetime) -> list[Breaking]:
    """The clusters that gained an unusual number of outlets during the last `WINDOW`.

    The gain must also be a third of the cluster's outlets, so that a large and older event does not keep breaking.
    """
    start = now - WINDOW
    newest = Cluster.objects.live().order_by("-last_published")
    recent = list(newest.values_list("pk", "outlet_count")[:_CLUSTERS_COMPARED])
    threshold = _unusual_gain([outlets for _, outlets in recent])
    active = newest.filter(last_published__gt=start, outlet_count__gte=threshold)
    outlets_of = dict(active.values_list("pk", "outlet_count")[:_CLUSTERS_EXAMINED])
    reports = Membership.objects.filter(cluster__in=outlets_of, main=True, reprint_of=None).exclude(story__outlet="")
    firsts = reports.values("cluster", "story__outlet").annotate(first=Min("published")).filter(first__gt=start)
    gains = dict.fromkeys(outlets_of, 0)
    for cluster, _ in firsts.values_list("cluster", "story__outlet"):
        gains[cluster] += 1
    found = [Breaking(pk, gained) for pk, gained in gains.items() if gained >= max(threshold, outlets_of[pk] / 3)]
    return sorted(found, key=lambda each: (-each.outlets_gained, -each.cluster_id))[:MOST_BREAKING]


def _unusual_gain(outlet_counts: list[int]) -> int:
    """The upper quartile of the outlet counts above one. It rises with the number of sources that are followed."""
    shared = sorted(count for count in outlet_counts if count > 1)
    return max(FEWEST_OUTLETS, shared[len(shared) * 3 // 4] if len(shared) >= _FEWEST_COMPARED else 0)
