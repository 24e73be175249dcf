"""Raises an alert for each cluster that comes into a profile. The profile's own snapshot and marks are only read."""

from collections.abc import Mapping

from django.db import transaction

from clustering.lookups import clusters_in_order
from organizer.alerts.deliveries import queue_delivery
from organizer.alerts.selection import announced_clusters
from organizer.models import Alert, Channel, Profile, SnapshotEntry, Watch
from organizer.profiles.comparison import Update, entries_shown
from organizer.profiles.display import visible_entries
from organizer.profiles.placements import viewer_of
from organizer.profiles.sweep import sweep_profiles
from organizer.profiles.updates import preview_update
from organizer.reading.watermarks import count_arrivals, latest_watermark
from organizer.visibility.clusters import VisibleCluster, visible_clusters
from organizer.visibility.mutes import Mutes

DROPPED = SnapshotEntry.State.DROPPED


def start_watching(profile: Profile) -> None:
    """Deal with all that is stored, so that a channel that is turned on next hears only of what arrives later.

    Call it in a transaction: it locks the watch.
    """
    watermark = latest_watermark()
    watermarks = {"since": watermark, "checked_through": watermark}
    watch, is_new = Watch.objects.select_for_update().get_or_create(profile=profile, defaults=watermarks)
    if is_new:
        # What the profile last showed, and what an update would show now, count as announced already.
        entries = visible_entries(profile.snapshots.latest(), Mutes())
        _record(profile, {entry.cluster_id: entry.anchor_id for entry, _ in entries[::-1] if entry.state != DROPPED})
        _record(profile, dict(reversed(preview_update(profile).top.items())))
    elif watch.since < watermark:
        profile.watch = watch
        _raise_alerts(preview_update(profile))


def check_profiles(seconds: float) -> None:
    sweep_profiles(Profile.objects.filter(watch__isnull=False), seconds, _raise_alerts)


def _raise_alerts(update: Update) -> None:
    profile, news, checked = update.snapshot.profile, _find_news(update), update.snapshot.seen_through
    with transaction.atomic():
        # This locks the watch. It finds no row if another worker has been first, or the alerts have been turned off.
        if not Watch.objects.filter(pk=profile.pk, since__lt=checked).update(since=checked) or not news:
            return
        alerts = _record(profile, {pk: update.top[pk] for pk in news})
        if webhook := profile.channels.filter(kind=Channel.Kind.WEBHOOK).first():
            for alert in alerts:
                queue_delivery(webhook, news[alert.cluster_id].headline, alert.pk, alert.pk)


def _find_news(update: Update) -> dict[int, VisibleCluster]:
    """The best comes last, so that it is the newest entry of a feed."""
    profile, since = update.snapshot.profile, update.snapshot.profile.watch.since
    # A cluster that came in through a split, a correction, an edit or a freed place has no story since the last check.
    mutes = Mutes.of(profile.owner)
    grown = count_arrivals(update.top, since, update.snapshot.seen_through, mutes)
    if not grown:
        return {}
    known = announced_clusters(profile, grown)
    # Nor does it become new by growing, once the owner has seen it in the profile.
    if update.previous and update.previous.seen_through <= since:
        known.update(entries_shown(update.previous))
    viewer = viewer_of(profile, mutes)
    # The owner has seen a cluster that they pinned, so that is not news either.
    news = [pk for pk in reversed(update.top) if pk in grown and pk not in known and pk not in viewer.kept]
    return visible_clusters(clusters_in_order(news), viewer)


def _record(profile: Profile, anchors: Mapping[int, int | None]) -> list[Alert]:
    """`anchors` is by cluster. This looks again under the lock, as another worker may have found the same clusters."""
    announced = announced_clusters(profile, list(anchors))
    return Alert.objects.bulk_create(
        Alert(profile=profile, cluster_id=pk, anchor_id=anchor) for pk, anchor in anchors.items() if pk not in announced
    )
