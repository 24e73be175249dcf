"""Which alerts are worth telling, as the clusters and the owner's wishes stand now."""

from collections.abc import Collection, Iterable

from django.db.models import Min
from django.db.models.functions import Coalesce

from clustering.models import Cluster
from organizer.models import Alert, Profile
from organizer.profiles.placements import placements_of
from organizer.visibility.mutes import Mutes


def first_alerts(profile: Profile, cluster_ids: Collection[int]) -> dict[int, int]:
    """The earliest alert on each of these live clusters, or on any that was merged into it."""
    absorbed = Cluster.objects.filter(merged_into__in=cluster_ids).values_list("pk", flat=True)
    alerts = profile.alerts.filter(cluster__in=[*cluster_ids, *absorbed])
    return dict(alerts.values_list(Coalesce("cluster__merged_into", "cluster")).annotate(Min("pk")).order_by())


def worth_telling(profile: Profile, alerts: Iterable[Alert], mutes: Mutes) -> list[Alert]:
    """Leaves out repeats that a merge has made, and what was since hidden, muted or emptied. It follows merges."""
    alerts = list(alerts)
    for alert in alerts:
        alert.cluster = alert.cluster.merged_into or alert.cluster
    first = first_alerts(profile, [alert.cluster.pk for alert in alerts])
    _, hidden = placements_of(profile)
    unwanted = {*hidden, *mutes.hidden_clusters([alert.cluster for alert in alerts])}
    return [
        alert
        for alert in alerts
        if first.get(alert.cluster.pk) == alert.pk and alert.cluster.story_count and alert.cluster.pk not in unwanted
    ]


def latest_alerts(profile: Profile, count: int, mutes: Mutes) -> list[Alert]:
    return worth_telling(profile, profile.alerts.select_related("cluster__merged_into").order_by("-pk")[:count], mutes)
