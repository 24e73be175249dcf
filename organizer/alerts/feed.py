"""A profile's alerts as Atom."""

import re
import uuid

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed

from organizer.alerts.selection import VisibleAlert, latest_alerts
from organizer.models import Channel
from organizer.visibility.mutes import Mutes
from organizer.web.addresses import absolute_url

ENTRIES = 100
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def feed_url(channel: Channel, request: HttpRequest) -> str:
    return absolute_url(reverse("alert_feed", args=[channel.secret]), request)


def render_feed(channel: Channel, request: HttpRequest) -> str:
    profile = channel.profile
    feed = Atom1Feed(
        title=NOT_IN_XML.sub(" ", profile.name),
        link=absolute_url(profile.get_absolute_url(), request),
        description="",
        author_name="Event Organizer",
        feed_url=feed_url(channel, request),
        # The link would do, but it changes with the name by which the site is reached.
        feed_guid=uuid.uuid5(uuid.NAMESPACE_OID, channel.secret).urn,
    )
    for alert in latest_alerts(profile, ENTRIES, Mutes.of(profile.owner)):
        summary = render_to_string("alerts/entry.html", {"cluster": alert.cluster})
        feed.add_item(
            title=NOT_IN_XML.sub(" ", alert.cluster.headline),
            link=absolute_url(reverse("cluster", args=[alert.cluster.pk]), request),
            description=NOT_IN_XML.sub(" ", summary),
            unique_id=_entry_id(alert),
            pubdate=alert.raised_at,
            updateddate=alert.raised_at,
        )
    return feed.writeString("utf-8")


def _entry_id(alert: VisibleAlert) -> str:
    """It outlasts merges and a change of the site's address, so that no reader shows an entry twice."""
    return uuid.uuid5(uuid.NAMESPACE_OID, f"{alert.pk} {alert.raised_at.timestamp()}").urn
