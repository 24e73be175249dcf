"""A signed POST for one alert, as the Standard Webhooks convention has it."""

import base64
import hmac
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import orjson
from django.urls import reverse
from django.utils import timezone

from organizer.alerts.deliveries import DeliveryError
from organizer.models import Delivery
from organizer.reading.cluster_json import clusters_json
from organizer.visibility.clusters import VisibleCluster
from organizer.web.addresses import absolute_url
from scraper.http.errors import ScrapeError
lazy from scraper.http.fetch import REDIRECTS, Response, fetch
lazy from scraper.http.politeness import parse_retry_after

SECONDS_TO_ANSWER = 10
LARGEST_ANSWER_BYTES = 1_000_000
LONGEST_REST = timedelta(days=7)


def call_webhook(delivery: Delivery, cluster: VisibleCluster | None) -> None:
    """Only a test can be without a cluster."""
    if cluster and not delivery.is_test:
        # The list of deliveries shows the headline that was sent, which may have changed since it was queued.
        delivery.subject = cluster.headline
    channel, profile = delivery.channel, delivery.channel.profile
    event = {
        "type": "test" if delivery.is_test else "cluster.new",
        "timestamp": delivery.queued_at,
        "data": {
            "profile": {"id": profile.pk, "name": profile.name, "url": absolute_url(profile.get_absolute_url())},
            "cluster": _describe(cluster) if cluster else None,
        },
    }
    body = orjson.dumps(event, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS)
    headers = {"Content-Type": "application/json"} | _signed_headers(channel.secret, delivery.message_id.hex, body)
    try:
        answer = fetch(
            channel.url, headers=headers, post=body, max_bytes=LARGEST_ANSWER_BYTES, seconds=SECONDS_TO_ANSWER
        )
    except ScrapeError as error:
        raise DeliveryError(str(error)) from error
    _raise_unless_accepted(answer)


def _raise_unless_accepted(answer: Response) -> None:
    if answer.status in REDIRECTS:
        raise DeliveryError(f"The server redirects ({answer.status}), which is not followed. Give the new address.")
    try:
        answer.raise_unless_ok()
    except ScrapeError as error:
        retry_after = parse_retry_after(answer.headers.get("Retry-After", ""), timezone.now(), LONGEST_REST)
        raise DeliveryError(str(error), retry_after, is_gone=answer.status == HTTPStatus.GONE) from error


def _signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    key, now = base64.b64decode(secret.removeprefix("whsec_")), str(int(time.time()))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"Webhook-Id": message_id, "Webhook-Timestamp": now, "Webhook-Signature": f"v1,{signature}"}


def _describe(cluster: VisibleCluster) -> dict[str, Any]:
    """The API's fields, less two and with the page's address, as docs/alerts.md shows them."""
    fields = clusters_json([cluster])[cluster.pk]
    del fields["leading_sources"], fields["reprint_count"]
    url = absolute_url(reverse("cluster", args=[cluster.pk]))
    return fields | {"url": url, "extract_source": cluster.extract_outlet if cluster.extract else ""}
