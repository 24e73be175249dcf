"""Which alerts to send, as the clusters and the owner's wishes stand now."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Min, QuerySet

from clustering.models import Cluster, survivor_id_of
from organizer.models import Alert, Profile
from organizer.profiles.placements import viewer_of
from organizer.visibility.clusters import VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes


class VisibleAlert(NamedTuple):
    pk: int
    raised_at: datetime
    cluster: VisibleCluster


def first_alerts(profile: Profile, cluster_ids: Collection[int]) -> dict[int, int]:
    """The id of the earliest alert on each of these live clusters, or on any that was merged into it."""
    alerts = profile.alerts.filter(cluster__in=Cluster.objects.with_absorbed(cluster_ids))
    return dict(alerts.values_list(survivor_id_of("cluster")).annotate(Min("pk")).order_by())


def visible_alerts(profile: Profile, alerts: QuerySet[Alert], mutes: Mutes) -> list[VisibleAlert]:
    """Those on clusters that the owner may see. When clusters have merged, only the earliest of their alerts counts."""
    raised = list(alerts.values_list("pk", "raised_at", survivor_id_of("cluster")))
    cluster_ids = {cluster_id for _, _, cluster_id in raised}
    visible = visible_clusters(Cluster.objects.listed().filter(pk__in=cluster_ids), viewer_of(profile, mutes))
    first = first_alerts(profile, visible)
    return [
        VisibleAlert(pk, raised_at, visible[cluster_id])
        for pk, raised_at, cluster_id in raised
        if first.get(cluster_id) == pk
    ]


def latest_alerts(profile: Profile, count: int, mutes: Mutes) -> list[VisibleAlert]:
    return visible_alerts(profile, profile.alerts.order_by("-pk")[:count], mutes)
