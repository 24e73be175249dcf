"""Confirming that an e-mail address is its user's, so that nobody can have digests sent to someone else."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse

from organizer.accounts.mail import MailError, explained_mail_errors, turn_to_mail
from organizer.models import ConfirmedAddress
from organizer.web.addresses import absolute_url

LINK_LIFETIME = timedelta(days=3)
SALT = "confirm an e-mail address"


def awaits_confirmation(user: User) -> bool:
    """Whether the user has an address that this site could mail, but which is not confirmed."""
    if not (settings.ORGANIZER_SENDS_MAIL and user.email):
        return False
    return not ConfirmedAddress.objects.filter(user=user, email__iexact=user.email).exists()


def confirm_address(user: User) -> None:
    ConfirmedAddress.objects.update_or_create(user=user, defaults={"email": user.email})


def mail_confirmation_link(user: User) -> None:
    """Raises MailError. The pause is the address's, so that many accounts cannot flood one mailbox."""
    link = absolute_url(reverse("confirm_address", args=[signing.dumps([user.pk, user.email], salt=SALT)]))
    body = render_to_string("accounts/confirm_mail.txt", {"user": user, "link": link})
    with turn_to_mail(f"confirm {user.email.lower()}") as may_send, explained_mail_errors():
        if may_send:
            EmailMessage("Confirm your e-mail address", body, to=[user.email]).send()
    if not may_send:
        raise MailError("A link went to that address in the last five minutes.")


def user_to_confirm(token: str) -> User | None:
    """None if the link is too old, or its user has another address by now."""
    try:
        user_id, email = signing.loads(token, salt=SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    return User.objects.filter(pk=user_id, email=email).first()
