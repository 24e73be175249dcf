"""Issuing API tokens, and finding whose a token is."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from organizer.accounts.token_hashes import hash_token
from organizer.models import ApiToken

# Lets people, and scanners for leaked secrets, tell what the string is.
PREFIX = "eo_"
# Recording every use would make each read wait for SQLite's one writer.
USE_RECORDED_EVERY = timedelta(hours=1)


def issue_token(user: User, name: str) -> str:
    token = PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=hash_token(token))
    return token


def user_of(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=hash_token(token), user__is_active=True)
    found, now = tokens.select_related("user__preferences").first(), timezone.now()
    if found is None:
        return None
    if found.used_at is None or now - found.used_at > USE_RECORDED_EVERY:
        ApiToken.objects.filter(pk=found.pk).update(used_at=now)
    return found.user
