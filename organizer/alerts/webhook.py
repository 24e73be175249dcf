"""A signed POST for one alert, as the Standard Webhooks convention has it."""

import base64
import hmac
import time
from typing import Any

import orjson
from django.urls import reverse

from organizer.alerts.deliveries import DeliveryError
from organizer.models import Alert, Delivery
from organizer.reading.rows import Row
from organizer.visibility.mutes import Mutes
from organizer.web.addresses import absolute_url
from scraper.http.errors import ScrapeError

SECONDS_TO_ANSWER = 10
LARGEST_ANSWER_BYTES = 1_000_000


def call_webhook(delivery: Delivery, alerts: list[Alert], mutes: Mutes) -> None:
    # The HTTP libraries are loaded only by a worker that has something to send.
    from scraper.http.fetch import REDIRECTS, fetch

    channel, profile = delivery.channel, delivery.channel.profile
    event = {
        "type": "test" if delivery.is_test else "cluster.new",
        "timestamp": delivery.queued_at,
        "data": {
            "profile": {"id": profile.pk, "name": profile.name, "url": absolute_url(profile.get_absolute_url())},
            "cluster": _describe(Row(alerts[0].cluster, muted_outlets=mutes.outlets)) if alerts else None,
        },
    }
    body = orjson.dumps(event, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS)
    headers = {"Content-Type": "application/json"} | _signed_headers(channel.secret, delivery.message_id.hex, body)
    try:
        answer = fetch(
            channel.url, headers=headers, post=body, max_bytes=LARGEST_ANSWER_BYTES, seconds=SECONDS_TO_ANSWER
        )
        if answer.status in REDIRECTS:
            raise DeliveryError(f"The server redirects ({answer.status}), which is not followed. Give the new address.")
        answer.raise_unless_ok()
    except ScrapeError as error:
        raise DeliveryError(str(error)) from error


def _signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    key, now = base64.b64decode(secret.removeprefix("whsec_")), str(int(time.time()))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"Webhook-Id": message_id, "Webhook-Timestamp": now, "Webhook-Signature": f"v1,{signature}"}


def _describe(row: Row) -> dict[str, Any]:
    cluster = row.cluster
    return {
        "id": cluster.pk,
        "url": absolute_url(reverse("cluster", args=[cluster.pk])),
        "headline": cluster.headline,
        "extract": row.extract,
        "extract_source": cluster.extract_outlet if row.extract else "",
        "terms": cluster.terms,
        "language": cluster.language,
        "topic": cluster.topic_id,
        "source_count": cluster.outlet_count,
        "story_count": cluster.story_count,
        "first_published": cluster.first_published,
        "last_published": cluster.last_published,
    }
