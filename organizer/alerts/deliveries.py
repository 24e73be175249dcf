"""The queue of digests and webhook calls: rows with a due time, leased by conditional UPDATE."""

import threading
from collections import Counter
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from clustering.lookups import clusters_by_id
from clustering.models import survivor_id_of
from organizer.models import Channel, Delivery, Profile
from organizer.models.alerts import LONGEST_SUBJECT
from organizer.profiles.placements import viewer_of
from organizer.visibility.clusters import visible_clusters
from organizer.visibility.mutes import Mutes
from scraper.parsing.urls import host_of

State = Delivery.State

LEASE = timedelta(minutes=3)
RETRY_MINUTES = (1, 5, 30, 120, 360, 720, 1440)
DELIVERIES_AT_ONCE_A_SERVER = 4
# After a failure the channel's other deliveries wait this long, so that a dead receiver ties up no thread.
BACKOFF = timedelta(minutes=1)
BETWEEN_TESTS = timedelta(seconds=30)
FINISHED_KEPT = 100
DELIVERIES_SHOWN = 20

# Two processes at once may overshoot a server's limit a little, but never lease the same delivery.
_claiming = threading.Lock()


class DeliveryError(Exception):
    """The message is for the profile's owner."""

    def __init__(self, message: str, retry_after: timedelta | None = None, is_gone: bool = False) -> None:
        super().__init__(message)
        self.retry_after, self.is_gone = retry_after, is_gone


def queue_delivery(channel: Channel, subject: str, first_alert: int, last_alert: int, is_test: bool = False) -> None:
    if channel.stopped_at and not is_test:
        return
    channel.deliveries.create(
        subject=subject[:LONGEST_SUBJECT],
        first_alert=first_alert,
        last_alert=last_alert,
        is_test=is_test,
        server=host_of(channel.url),
        due_at=timezone.now(),
    )


def queue_test(channel: Channel) -> None:
    if channel.kind == Channel.Kind.FEED:
        raise ValidationError("A feed is not sent. Open its address to test it.")
    if channel.deliveries.filter(is_test=True, queued_at__gt=timezone.now() - BETWEEN_TESTS).exists():
        raise ValidationError("A test was sent a moment ago. Wait half a minute for the next.")
    queue_delivery(channel, "Test", 0, 0, is_test=True)


def retry_now(channel: Channel) -> None:
    """Make the unsent deliveries due now. Each that was given up gets one more attempt."""
    Channel.objects.filter(pk=channel.pk).update(resting_until=None, stopped_at=None)
    unsent = channel.deliveries.filter(state__in=[State.WAITING, State.FAILED], is_test=False)
    unsent.update(state=State.WAITING, due_at=timezone.now())


def recent_deliveries(profile: Profile) -> list[Delivery]:
    """Failures come first, however many have gone through since."""
    deliveries = Delivery.objects.filter(channel__profile=profile).select_related("channel").order_by("-pk")
    failing = ~Q(error="") & Q(is_test=False)
    recent = [*deliveries.filter(failing)[:DELIVERIES_SHOWN], *deliveries.exclude(failing)[:DELIVERIES_SHOWN]]
    _reword(profile, [each for each in recent if each.channel.kind == Channel.Kind.WEBHOOK and not each.is_test])
    return recent


def _reword(profile: Profile, calls: list[Delivery]) -> None:
    """A webhook call's subject is a headline, which the owner may have muted or hidden since. Nothing is saved."""
    if not calls:
        return
    alerts = profile.alerts.filter(pk__in=[call.first_alert for call in calls])
    cluster_of, mutes = dict(alerts.values_list("pk", survivor_id_of("cluster"))), Mutes.of(profile.owner)
    visible = visible_clusters(clusters_by_id(cluster_of.values()).values(), viewer_of(profile, mutes))
    for call in calls:
        if cluster := visible.get(cluster_of.get(call.first_alert, 0)):
            call.subject = cluster.headline if mutes else call.subject
        elif call.first_alert in cluster_of:
            call.subject = "A hidden or muted cluster"


def claim_delivery() -> Delivery | None:
    """Lease the one that has waited longest: one at a time for a channel, and a few for a server."""
    with _claiming:
        while True:
            now = timezone.now()
            due = Delivery.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), due_at__lte=now)
            free = _with_room(due, now).select_related("channel__profile__owner__preferences")
            delivery = free.order_by("due_at", "pk").first()
            if delivery is None or due.filter(pk=delivery.pk).update(leased_until=now + LEASE):
                return delivery


def _with_room(deliveries: QuerySet[Delivery], now: datetime) -> QuerySet[Delivery]:
    busy = dict(Delivery.objects.filter(leased_until__gt=now).values_list("channel", "server"))
    full = [server for server, count in Counter(busy.values()).items() if count >= DELIVERIES_AT_ONCE_A_SERVER]
    # A test goes at once, since the owner asks for it.
    awake = deliveries.exclude(channel__resting_until__gt=now, is_test=False)
    return awake.exclude(channel__in=busy).exclude(server__in=full)


@transaction.atomic
def record_outcome(delivery: Delivery, state: State, error: DeliveryError | None = None) -> None:
    """A failure is tried again later, unless it is a test, has had all its attempts, or the receiver is gone."""
    now, due_at = timezone.now(), None
    deliveries = delivery.channel.deliveries
    # What a receiver answered says nothing of one that the owner has put in its place meanwhile.
    same_receiver = Channel.objects.filter(pk=delivery.channel_id, url=delivery.channel.url)
    if error and error.is_gone and same_receiver.update(stopped_at=now):
        deliveries.filter(state=State.WAITING).update(state=State.FAILED, error=str(error), due_at=None)
    elif error:
        not_before = now + BACKOFF
        if error.retry_after and same_receiver.update(resting_until=now + error.retry_after):
            not_before = max(not_before, now + error.retry_after)
        deliveries.filter(due_at__lt=not_before).update(due_at=not_before)
        if not delivery.is_test and delivery.attempts < len(RETRY_MINUTES):
            state, due_at = State.WAITING, max(not_before, now + timedelta(minutes=RETRY_MINUTES[delivery.attempts]))
    deliveries.filter(pk=delivery.pk).update(
        state=state,
        error=str(error or ""),
        subject=delivery.subject[:LONGEST_SUBJECT],
        attempts=delivery.attempts + 1,
        tried_at=now,
        due_at=due_at,
        leased_until=None,
    )
    expired = deliveries.exclude(state=State.WAITING).order_by("-pk").values_list("pk", flat=True)[FINISHED_KEPT:]
    Delivery.objects.filter(pk__in=list(expired)).delete()
