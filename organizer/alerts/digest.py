"""The mail that gathers a profile's alerts into a cited briefing."""

import smtplib

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMultiAlternatives
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from organizer.accounts.preferences import preferences_of
from organizer.alerts.deliveries import DeliveryError
from organizer.briefings.citing import cite_sections
from organizer.briefings.gathering import brief_clusters
from organizer.models import Delivery
from organizer.visibility.clusters import VisibleCluster
from organizer.visibility.mutes import Mutes
from organizer.web.addresses import absolute_url
from organizer.web.plain_text import one_line

CLUSTERS_A_DIGEST = 30


def why_no_mail(user: User) -> str:
    """The reason to show the user, or an empty string if mail can be sent to them."""
    if not settings.ORGANIZER_SENDS_MAIL:
        return "This site sends no mail. An administrator can set EMAIL_URL."
    return "" if user.email else "Your account has no e-mail address."


def send_digest(delivery: Delivery, clusters: list[VisibleCluster], mutes: Mutes) -> None:
    if not delivery.is_test:
        delivery.subject = f"{len(clusters)} new cluster{pluralize(len(clusters))}"
    if obstacle := why_no_mail(delivery.channel.profile.owner):
        raise DeliveryError(obstacle)
    message = compose_digest(delivery, clusters, mutes)
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as error:
        raise DeliveryError("The mail server refused your address.") from error
    except smtplib.SMTPResponseException as error:
        raise DeliveryError(f"The mail server refused the message with code {error.smtp_code}.") from error
    except OSError as error:
        raise DeliveryError(f"The mail server could not be reached: {error.strerror or error}.") from error


def compose_digest(delivery: Delivery, clusters: list[VisibleCluster], mutes: Mutes) -> EmailMultiAlternatives:
    profile = delivery.channel.profile
    clusters = sorted(clusters, key=lambda cluster: -cluster.outlet_count)
    with timezone.override(preferences_of(profile.owner).zone):
        briefing = brief_clusters(profile.name, clusters[:CLUSTERS_A_DIGEST], mutes)
        ((_, points),) = cite_sections(briefing, site="")
        context = {
            "name": one_line(profile.name),
            "delivery": delivery,
            "points": [(cited, _link("cluster", cited.point.cluster_id)) for cited in points],
            "others": [(cluster.headline, _link("cluster", cluster.pk)) for cluster in clusters[CLUSTERS_A_DIGEST:]],
            "profile_url": _link("profile", profile.pk),
            "alerts_url": _link("alerts", profile.pk),
        }
        text, html = render_to_string("alerts/digest.txt", context), render_to_string("alerts/digest.html", context)
    domain = settings.DEFAULT_FROM_EMAIL.rpartition("@")[2].rstrip(">")
    return EmailMultiAlternatives(
        subject=f"{context['name']}: {delivery.subject.lower()}",
        body=text,
        to=[profile.owner.email],
        alternatives=[(html, "text/html")],
        # One id for every attempt lets a mailbox drop a repeat.
        headers={"Message-ID": f"<{delivery.message_id}@{domain}>", "Auto-Submitted": "auto-generated"},
    )


def _link(page: str, key: int | None) -> str:
    return absolute_url(reverse(page, args=[key]))
