"""Which alerts to send, as the clusters and the owner's wishes stand now."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from clustering.models import Cluster
from organizer.models import Alert, Profile
from organizer.models.anchors import anchor_cluster_id, listed_cluster_id, may_lead_to
from organizer.profiles.placements import viewer_of
from organizer.visibility.clusters import VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes


class VisibleAlert(NamedTuple):
    pk: int
    raised_at: datetime
    cluster: VisibleCluster


def first_alerts(profile: Profile, cluster_ids: Collection[int]) -> dict[int, int]:
    """The id of the earliest alert on each of these live clusters, or on any that was merged into it."""
    alerts = profile.alerts.filter(may_lead_to(cluster_ids)).order_by("-pk")
    return {pk: alert_id for pk, alert_id in alerts.values_list(listed_cluster_id(), "pk") if pk in cluster_ids}


def announced_clusters(profile: Profile, cluster_ids: Collection[int]) -> set[int]:
    """Those of these live clusters that have an alert, or have since been given the story that raised one."""
    leads = profile.alerts.filter(may_lead_to(cluster_ids)).values_list(listed_cluster_id(), anchor_cluster_id())
    return {pk for both in leads for pk in both if pk in cluster_ids}


def visible_alerts(profile: Profile, alerts: QuerySet[Alert], mutes: Mutes) -> list[VisibleAlert]:
    """Those on clusters that the owner may see. When clusters have merged, only the earliest of their alerts counts."""
    raised = list(alerts.values_list("pk", "raised_at", listed_cluster_id()))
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
