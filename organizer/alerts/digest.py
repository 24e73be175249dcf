"""The mail that gathers a profile's alerts into a cited briefing."""

from email.message import EmailMessage
from email.policy import EmailPolicy, default

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMultiAlternatives
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from organizer.accounts.email_addresses import awaits_confirmation
from organizer.accounts.mail import MailError, explained_mail_errors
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
# RFC 5322's limit. Python's own is 78.
LONGEST_LINE = 998


class Digest(EmailMultiAlternatives):
    def message(self, *, policy: EmailPolicy[EmailMessage] = default) -> EmailMessage:  # type: ignore[override]
        """Python would fold the long List-Unsubscribe address into encoded words, which no mail program follows."""
        message: EmailMessage = super().message(policy=policy)
        message.policy = policy.clone(max_line_length=LONGEST_LINE)
        return message


def why_no_mail(user: User) -> str:
    """The reason to show the user, or an empty string if mail can be sent to them."""
    if not settings.ORGANIZER_SENDS_MAIL:
        return "This site sends no mail. An administrator can set EMAIL_URL."
    if awaits_confirmation(user):
        return f"Digests go only to a confirmed address, and {user.email} is not confirmed yet."
    return "" if user.email else "Your account has no e-mail address."


def send_digest(delivery: Delivery, clusters: list[VisibleCluster], mutes: Mutes) -> None:
    if not delivery.is_test:
        delivery.subject = f"{len(clusters)} new cluster{pluralize(len(clusters))}"
    if obstacle := why_no_mail(delivery.channel.profile.owner):
        raise DeliveryError(obstacle)
    message = compose_digest(delivery, clusters, mutes)
    try:
        with explained_mail_errors():
            message.send()
    except MailError as error:
        raise DeliveryError(str(error)) from error


def compose_digest(delivery: Delivery, clusters: list[VisibleCluster], mutes: Mutes) -> Digest:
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
            "unsubscribe_url": _link("unsubscribe", delivery.channel.secret),
        }
        text, html = render_to_string("alerts/digest.txt", context), render_to_string("alerts/digest.html", context)
    domain = settings.DEFAULT_FROM_EMAIL.rpartition("@")[2].rstrip(">")
    return Digest(
        subject=f"{context['name']}: {delivery.subject.lower()}",
        body=text,
        to=[profile.owner.email],
        alternatives=[(html, "text/html")],
        headers={
            # One id for every attempt lets a mailbox drop a repeat.
            "Message-ID": f"<{delivery.message_id}@{domain}>",
            "Auto-Submitted": "auto-generated",
            "List-Unsubscribe": f"<{context['unsubscribe_url']}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )


def _link(page: str, key: int | str | None) -> str:
    return absolute_url(reverse(page, args=[key]))
