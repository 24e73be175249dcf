"""Turning a profile's feed, digest and webhook on and off."""

import base64
import secrets

from django.db import transaction
from django.utils import timezone

from organizer.alerts.schedule import last_alert_id, schedule_digest
from organizer.alerts.watching import start_watching
from organizer.models import Channel, Delivery, Profile, Watch
from scraper.parsing.urls import host_of

Kind = Channel.Kind


def channel_of(profile: Profile, kind: str) -> Channel:
    """The profile's channel of this kind, or an unsaved one if it is off."""
    return profile.channels.filter(kind=kind).first() or Channel(profile=profile, kind=kind)


@transaction.atomic
def turn_on(profile: Profile, kind: str, **options: object) -> Channel:
    """Turn a channel on, or change its options: `url` for a webhook, `weekday` and `hour` for a digest.

    A webhook that its receiver had stopped starts again.
    """
    start_watching(profile)
    channel = channel_of(profile, kind)
    channel.stopped_at = None
    if channel.pk and options.get("url", channel.url) != channel.url:
        # The new receiver has asked for no rest.
        channel.resting_until = None
        channel.deliveries.filter(state=Delivery.State.WAITING).update(due_at=timezone.now())
    for name, value in options.items():
        setattr(channel, name, value)
    if not channel.pk:
        channel.secret, channel.queued_through = _new_secret(kind), last_alert_id(profile)
    if kind == Kind.MAIL:
        schedule_digest(channel, timezone.now())
    channel.save()
    if kind == Kind.WEBHOOK:
        channel.deliveries.exclude(state=Delivery.State.SENT).update(server=host_of(channel.url))
    return channel


@transaction.atomic
def turn_off(profile: Profile, kind: str) -> None:
    """The alerts stay, so that turning it on again repeats none."""
    Watch.objects.select_for_update().filter(pk=profile.pk).first()
    profile.channels.filter(kind=kind).delete()
    if not profile.channels.exists():
        Watch.objects.filter(pk=profile.pk).delete()


def _new_secret(kind: str) -> str:
    if kind == Kind.WEBHOOK:
        # The form that Standard Webhooks libraries take.
        return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    return secrets.token_urlsafe(32)
