"""Ends every other way into an account when its password is replaced or its user is barred."""

import secrets
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from organizer.accounts.passwords import has_password
from organizer.models import Channel


def what_ended(whose: str) -> str:
    return f"{whose} earlier sessions, API tokens and feed addresses no longer work. Each feed has a new address."


def end_credentials_on_change(instance: User, update_fields: frozenset[str] | None, **signal: Any) -> None:
    """Runs before a user is saved."""
    if update_fields is not None and not update_fields & {"password", "is_active"}:
        return
    stored = User.objects.filter(pk=instance.pk).first()
    if stored is None:
        return
    # On letting someone back in too, for those who were barred by other means than saving them.
    if stored.is_active != instance.is_active:
        _end_sessions(stored)
        _end_tokens_and_feeds(stored)
    # Django ties sessions to the password by itself.
    elif _replaces_password(stored, instance):
        _end_tokens_and_feeds(stored)


def _replaces_password(stored: User, changed: User) -> bool:
    """A first password replaces none. Nor does a stronger hash of the same one, which leaves no `_password`."""
    was_typed = getattr(changed, "_password", None) is not None
    return has_password(stored) and (was_typed or not has_password(changed))


def _end_sessions(user: User) -> None:
    """Django only ignores them while the user is inactive. The table has no column for the user."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    for session in [each for each in sessions.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]:
        session.delete()


def _end_tokens_and_feeds(user: User) -> None:
    user.api_tokens.all().delete()
    for feed in Channel.objects.filter(profile__owner=user, kind=Channel.Kind.FEED):
        feed.secret = secrets.token_urlsafe(32)
        feed.save(update_fields=["secret"])
