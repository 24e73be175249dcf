"""Raises an alert for each cluster that comes into a profile. The profile's own snapshot and marks are only read."""

from django.db import transaction

from clustering.lookups import clusters_in_order
from organizer.alerts.deliveries import queue_delivery
from organizer.alerts.selection import first_alerts
from organizer.models import Alert, Channel, Profile, SnapshotEntry, Watch
from organizer.profiles.display import visible_entries
from organizer.profiles.placements import viewer_of
from organizer.profiles.sweep import sweep_profiles
from organizer.profiles.updates import Update
from organizer.reading.watermarks import count_arrivals
from organizer.visibility.clusters import VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes

DROPPED = SnapshotEntry.State.DROPPED


def start_watching(profile: Profile) -> None:
    """What the profile last showed counts as announced already. Call it in a transaction: it locks the watch."""
    snapshot = profile.snapshots.latest()
    watermarks = {"since": snapshot.seen_through, "checked_through": snapshot.seen_through}
    _, is_new = Watch.objects.select_for_update().get_or_create(profile=profile, defaults=watermarks)
    if is_new:
        shown = [cluster.pk for entry, cluster in visible_entries(snapshot, Mutes()) if entry.state != DROPPED]
        _record(profile, shown[::-1])


def check_profiles(seconds: float) -> None:
    sweep_profiles(Profile.objects.filter(watch__isnull=False), seconds, _raise_alerts)


def _raise_alerts(update: Update) -> None:
    profile, news = update.snapshot.profile, _find_news(update)
    if not news:
        return
    with transaction.atomic():
        if Watch.objects.select_for_update().filter(pk=profile.pk).first():
            alerts = _record(profile, list(news))
            if webhook := profile.channels.filter(kind=Channel.Kind.WEBHOOK).first():
                for alert in alerts:
                    queue_delivery(webhook, news[alert.cluster_id].headline, alert.pk, alert.pk)


def _find_news(update: Update) -> dict[int, VisibleCluster]:
    """The best comes last, so that it is the newest entry of a feed."""
    profile = update.snapshot.profile
    top = [entry.cluster_id for entry in reversed(update.entries) if entry.state != DROPPED]
    announced = first_alerts(profile, top)
    # An old cluster that only moves up into a freed place is not news.
    grown = count_arrivals([pk for pk in top if pk not in announced], profile.watch.since, update.snapshot.seen_through)
    if not grown:
        return {}
    viewer = viewer_of(profile, Mutes.of(profile.owner))
    # The owner has seen a cluster that they pinned, so that is not news either.
    return visible_clusters(clusters_in_order([pk for pk in top if pk in grown and pk not in viewer.kept]), viewer)


def _record(profile: Profile, cluster_ids: list[int]) -> list[Alert]:
    """Looks again under the lock, since another worker may have found the same clusters."""
    announced = first_alerts(profile, cluster_ids)
    return Alert.objects.bulk_create(Alert(profile=profile, cluster_id=pk) for pk in cluster_ids if pk not in announced)
