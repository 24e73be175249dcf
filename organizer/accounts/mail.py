"""What all mail shares: plain words for its failures, and a pause between two links to one person."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from organizer.accounts.token_hashes import hash_token
from organizer.models import MailPause

BETWEEN_LINKS = timedelta(minutes=5)


class MailError(Exception):
    """The message is for whoever asked for the mail."""


@contextmanager
def explained_mail_errors() -> Iterator[None]:
    try:
        yield
    except smtplib.SMTPRecipientsRefused as error:
        raise MailError("The mail server refused your address.") from error
    except smtplib.SMTPAuthenticationError as error:
        raise MailError("The mail server refused the name and password in EMAIL_URL.") from error
    except smtplib.SMTPResponseException as error:
        raise MailError(f"The mail server refused the message with code {error.smtp_code}.") from error
    except smtplib.SMTPNotSupportedError as error:
        raise MailError(f"The mail server lacks something that is needed: {error}") from error
    except ssl.SSLCertVerificationError as error:
        raise MailError("The mail server's certificate is expired, untrusted or made for another name.") from error
    except OSError as error:
        raise MailError(f"The mail server could not be reached: {error.strerror or error}.") from error


@contextmanager
def turn_to_mail(purpose: str) -> Iterator[bool]:
    """Gives False if a link for this purpose has just been mailed. One that fails to go does not count."""
    now = timezone.now()
    MailPause.objects.filter(until__lte=now).delete()
    pause, is_new = MailPause.objects.get_or_create(digest=hash_token(purpose), defaults={"until": now + BETWEEN_LINKS})
    try:
        yield is_new
    except Exception:
        pause.delete()
        raise
