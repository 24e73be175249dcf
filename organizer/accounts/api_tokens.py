"""Issuing API tokens, and finding whose a token is."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.utils import timezone

from organizer.accounts.token_hashes import hash_token
from organizer.models import ApiToken
from organizer.web.limits import check_room_for_token
from organizer.web.transactions import impatient_transaction

# Lets people, and scanners for leaked secrets, tell what the string is.
PREFIX = "eo_"
# Recording every use would make each read wait for SQLite's one writer.
USE_RECORDED_EVERY = timedelta(hours=1)


@transaction.atomic
def issue_token(user: User, name: str) -> str:
    check_room_for_token(user)
    token = PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=hash_token(token))
    return token


def user_of(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=hash_token(token), user__is_active=True)
    found, now = tokens.select_related("user__preferences").first(), timezone.now()
    if found is None:
        return None
    if found.used_at is None or now - found.used_at > USE_RECORDED_EVERY:
        # A request that only reads must not fail for this. The next one tries again.
        with suppress(DatabaseError), impatient_transaction():
            ApiToken.objects.filter(pk=found.pk).update(used_at=now)
    return found.user
