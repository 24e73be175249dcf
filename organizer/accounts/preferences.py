"""Each reader's preferences, and their time zone for the length of a request."""

from contextlib import suppress
from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.contrib.auth.models import AnonymousUser, User
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from organizer.models import Preferences
from organizer.web.middleware import Handler
from organizer.web.transactions import impatient_transaction


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones())


def preferences_of(user: User | AnonymousUser) -> Preferences:
    """Unsaved defaults for someone who has none. The result is cached on the user, so there is one query at most."""
    if not user.is_authenticated:
        return Preferences()
    return user.preferences if hasattr(user, "preferences") else Preferences(user=user)


def save_preferences(user: User, **values: object) -> None:
    user.preferences = Preferences.objects.update_or_create(user=user, defaults=values)[0]


def local_time(get_response: Handler) -> Handler:
    """Until a user chooses a time zone, take the one that their browser reports."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        zone = preferences_of(request.user).time_zone
        reported = unquote(request.COOKIES.get("time_zone", ""))
        if not zone and reported and reported in zone_names():
            zone = reported
            if request.user.is_authenticated:
                # If the database cannot be written, a later request saves it.
                with suppress(DatabaseError), impatient_transaction():
                    save_preferences(request.user, time_zone=zone)
        with timezone.override(zone or None):
            return get_response(request)

    return middleware
