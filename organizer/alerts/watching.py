"""Raises an alert for each cluster that comes into a profile. The profile's own snapshot and marks are only read."""

import logging
import time

from django.db import OperationalError, transaction

from clustering.models import Cluster
from organizer.alerts.deliveries import queue_delivery
from organizer.alerts.selection import first_alerts
from organizer.models import Alert, Channel, Profile, SnapshotEntry, Watch
from organizer.profiles.display import current_entries
from organizer.profiles.placements import placements_of
from organizer.profiles.updates import preview_update
from organizer.reading.watermarks import count_arrivals, latest_mark
from organizer.visibility.mutes import Mutes

logger = logging.getLogger(__name__)

PROFILES_A_ROUND = 200
DROPPED = SnapshotEntry.State.DROPPED


def start_watching(profile: Profile) -> None:
    """What the profile last showed counts as told already. Call it in a transaction: it locks the watch."""
    snapshot = profile.snapshots.latest()
    marks = {"since": snapshot.seen_through, "checked_through": snapshot.seen_through}
    _, is_new = Watch.objects.select_for_update().get_or_create(profile=profile, defaults=marks)
    if is_new:
        _record(profile, [entry.cluster.pk for entry in reversed(current_entries(snapshot)) if entry.state != DROPPED])


def check_profiles(seconds: float) -> None:
    """Check those that stories have arrived for, the longest unchecked first, for about this long."""
    deadline, mark = time.monotonic() + seconds, latest_mark()
    behind = Watch.objects.filter(checked_through__lt=mark, profile__owner__is_active=True).order_by("checked_through")
    for watch in behind.select_related("profile__owner__preferences")[:PROFILES_A_ROUND]:
        try:
            if cluster_ids := _find_news(watch):
                _raise_alerts(watch.profile, cluster_ids)
        except OperationalError:
            raise  # The database is at fault, so the profile stays due.
        except Exception:
            # The next story brings another try, and meanwhile this profile holds up no other.
            logger.exception("Could not check profile %s for alerts.", watch.pk)
        Watch.objects.filter(pk=watch.pk, checked_through__lt=mark).update(checked_through=mark)
        if time.monotonic() > deadline:
            return


def _find_news(watch: Watch) -> list[int]:
    """The best comes last, so that it is the newest entry of a feed."""
    profile = watch.profile
    update = preview_update(profile)
    top = [entry.cluster_id for entry in reversed(update.entries) if entry.state != DROPPED]
    told = first_alerts(profile, top)
    # An old cluster that only moves up into a freed place is not news.
    grown = count_arrivals([pk for pk in top if pk not in told], watch.since, update.snapshot.seen_through)
    if not grown:
        return []
    pinned, _ = placements_of(profile)
    muted = Mutes.of(profile.owner).hidden_clusters(list(Cluster.objects.filter(pk__in=grown)))
    return [pk for pk in top if pk in grown and pk not in muted and pk not in pinned]


@transaction.atomic
def _raise_alerts(profile: Profile, cluster_ids: list[int]) -> None:
    if Watch.objects.select_for_update().filter(pk=profile.pk).first():
        alerts = _record(profile, cluster_ids)
        if webhook := profile.channels.filter(kind=Channel.Kind.WEBHOOK).first():
            for alert in alerts:
                queue_delivery(webhook, alert.cluster.headline, alert.pk, alert.pk)


def _record(profile: Profile, cluster_ids: list[int]) -> list[Alert]:
    """Looks again under the lock, since another worker may have found the same clusters."""
    told = first_alerts(profile, cluster_ids)
    return Alert.objects.bulk_create(Alert(profile=profile, cluster_id=pk) for pk in cluster_ids if pk not in told)
