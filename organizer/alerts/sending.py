"""Sends what is due, on threads of its own, so that no slow receiver ever occupies a Celery worker."""

import logging
import threading

from django.db import connection

from organizer.alerts.deliveries import DeliveryError, claim_delivery, record_outcome
from organizer.alerts.digest import send_digest
from organizer.alerts.selection import VisibleAlert, latest_alerts, visible_alerts
from organizer.alerts.webhook import call_webhook
from organizer.models import Channel, Delivery
from organizer.visibility.mutes import Mutes

logger = logging.getLogger(__name__)

SENDERS = 12
ALERTS_IN_A_TEST = 5
MOST_ALERTS_READ = 5000

_free_senders = threading.BoundedSemaphore(SENDERS)


def start_senders() -> list[threading.Thread]:
    """Start a thread for each delivery that can go now. If the process dies, the leases lapse and another sends."""
    senders = []
    while _free_senders.acquire(blocking=False):
        delivery = None
        try:
            delivery = claim_delivery()
        finally:
            if delivery is None:
                _free_senders.release()
        if delivery is None:
            break
        senders.append(threading.Thread(target=_send_until_idle, args=[delivery], name="sender", daemon=True))
        senders[-1].start()
    return senders


def _send_until_idle(delivery: Delivery | None) -> None:
    try:
        while delivery:
            _attempt(delivery)
            delivery = claim_delivery()
    except Exception:
        logger.exception("A sender of alerts stopped. Its delivery will be tried again.")
    finally:
        _free_senders.release()
        connection.close()


def _attempt(delivery: Delivery) -> None:
    state, failure = Delivery.State.FAILED, None
    try:
        state = _send(delivery)
    except DeliveryError as error:
        failure = error
    except Exception:
        logger.exception("Could not send delivery %s.", delivery.pk)
        failure = DeliveryError("Something went wrong on this server. Its log says what.")
    record_outcome(delivery, state, failure)


def _send(delivery: Delivery) -> Delivery.State:
    owner = delivery.channel.profile.owner
    mutes = Mutes.of(owner)
    alerts = _alerts_in(delivery, mutes)
    if not owner.is_active or not (alerts or delivery.is_test):
        return Delivery.State.SKIPPED
    clusters = [alert.cluster for alert in alerts]
    if delivery.channel.kind == Channel.Kind.MAIL:
        send_digest(delivery, clusters, mutes)
    else:
        call_webhook(delivery, clusters[0] if clusters else None)
    return Delivery.State.SENT


def _alerts_in(delivery: Delivery, mutes: Mutes) -> list[VisibleAlert]:
    profile = delivery.channel.profile
    if delivery.is_test:
        return latest_alerts(profile, ALERTS_IN_A_TEST, mutes)
    alerts = profile.alerts.filter(pk__range=(delivery.first_alert, delivery.last_alert)).order_by("-pk")
    return visible_alerts(profile, alerts[:MOST_ALERTS_READ], mutes)
