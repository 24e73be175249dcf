"""When each digest is due, and queueing those that are."""

import logging
import time
from datetime import UTC, datetime, timedelta, tzinfo

from django.db import transaction
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from organizer.accounts.preferences import preferences_of
from organizer.alerts.deliveries import queue_delivery
from organizer.models import Channel, Profile, Watch
from scraper.database.outages import is_outage

logger = logging.getLogger(__name__)

DIGESTS_A_ROUND = 1000


def next_digest_time(now: datetime, zone: tzinfo, hour: int, weekday: int | None) -> datetime:
    """The first such hour after `now`. If the clocks repeat it, the first counts; if they skip it, the next does."""
    today = now.astimezone(zone).replace(hour=hour, minute=0, second=0, microsecond=0, fold=0)
    days = (today + timedelta(days=ahead) for ahead in range(8))
    moments = (day.astimezone(UTC) for day in days if weekday in (None, day.weekday()))
    return next(moment for moment in moments if moment > now)


def schedule_digest(channel: Channel, now: datetime) -> None:
    preferences = preferences_of(channel.profile.owner)
    channel.time_zone = preferences.time_zone
    channel.due_at = next_digest_time(now, preferences.zone, channel.hour, channel.weekday)


def last_alert_id(profile: Profile) -> int:
    return profile.alerts.order_by("pk").values_list("pk", flat=True).last() or 0


def queue_due_digests(seconds: float) -> None:
    """Queue those that are due, and reschedule those whose owners have changed their time zone."""
    deadline, now = time.monotonic() + seconds, timezone.now()
    owners_zone = Coalesce("profile__owner__preferences__time_zone", Value(""))
    due = Channel.objects.filter(Q(due_at__lte=now) | ~Q(time_zone=owners_zone), kind=Channel.Kind.MAIL)
    for profile_id in due.order_by("due_at").values_list("profile", flat=True)[:DIGESTS_A_ROUND]:
        try:
            with transaction.atomic():
                Watch.objects.select_for_update().filter(pk=profile_id).first()
                # Read again under the lock: another worker may have been first.
                if channel := due.select_related("profile__owner__preferences").filter(profile=profile_id).first():
                    _queue_digest(channel, now)
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Could not queue the digest of profile %s.", profile_id)
        if time.monotonic() > deadline:
            return


def _queue_digest(channel: Channel, now: datetime) -> None:
    last = last_alert_id(channel.profile)
    if channel.due_at and channel.due_at <= now and last > channel.queued_through:
        queue_delivery(channel, "New clusters", channel.queued_through + 1, last)
        channel.queued_through = last
    schedule_digest(channel, now)
    channel.save(update_fields=["queued_through", "due_at", "time_zone"])
