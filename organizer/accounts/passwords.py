"""Links that set a new password: mailed on request, or made by an administrator when there is no mail."""

import logging
import threading

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from organizer.web.addresses import absolute_url

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_MAILS = 300


def has_password(user: User) -> bool:
    """Someone whom a proxy signs in, or who only holds an API token, has none."""
    return bool(user.password) and user.has_usable_password()


def reset_path(user: User) -> str:
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])


def mail_reset_links(email: str) -> None:
    for user in User.objects.filter(email__iexact=email, is_active=True):
        if has_password(user) and cache.add(f"reset-mail-{user.pk}", True, SECONDS_BETWEEN_MAILS):
            body = render_to_string("accounts/reset_mail.txt", {"user": user, "link": absolute_url(reset_path(user))})
            # In the background, so that the page's speed does not tell which addresses have accounts.
            threading.Thread(target=_send, args=[EmailMessage("Set a new password", body, to=[user.email])]).start()


def _send(message: EmailMessage) -> None:
    try:
        message.send()
    except OSError as error:
        logger.error("A password link could not be mailed: %s", error)
