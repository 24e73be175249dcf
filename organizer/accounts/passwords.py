"""Links that set a new password: mailed on request, or made by an administrator when there is no mail."""

import logging
import threading
from contextlib import closing

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage, mailers
from django.core.mail.backends.base import BaseEmailBackend
from django.db import connection
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from organizer.accounts.mail import MailError, explained_mail_errors, turn_to_mail
from organizer.web.addresses import absolute_url

logger = logging.getLogger(__name__)


def has_password(user: User) -> bool:
    """Someone whom a proxy signs in, or who only holds an API token, has none."""
    return bool(user.password) and user.has_usable_password()


def reset_path(user: User) -> str:
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])


def mail_reset_links(email: str) -> None:
    """Raises MailError if the mail server takes no mail, whether or not the address has an account.

    All that depends on the address happens in the background, so that neither the answer nor its speed tells.
    """
    mailer = mailers.default
    with explained_mail_errors():
        mailer.open()
    threading.Thread(target=_send_links, args=[mailer, email], name="reset mail").start()


def _send_links(mailer: BaseEmailBackend, email: str) -> None:
    try:
        with closing(connection), explained_mail_errors(), closing(mailer):
            for user in filter(has_password, User.objects.filter(email__iexact=email, is_active=True)):
                with turn_to_mail(f"reset {user.pk}") as may_send:
                    if may_send:
                        mailer.send_messages([_reset_mail(user)])
    except MailError as error:
        logger.error("A password link could not be mailed. %s", error)


def _reset_mail(user: User) -> EmailMessage:
    body = render_to_string("accounts/reset_mail.txt", {"user": user, "link": absolute_url(reset_path(user))})
    return EmailMessage("Set a new password", body, to=[user.email])
