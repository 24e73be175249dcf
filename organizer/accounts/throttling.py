"""Wrong passwords pause sign-in for one name from one address, except in browsers that have signed in as it before.

So even when everyone shares a proxy's address, a stranger's guesses shut nobody out of their own browser.
"""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

COOKIE = "known_browser"
COOKIE_LIFETIME = timedelta(days=365)


def remember_browser(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        COOKIE,
        user.get_session_auth_hash(),
        max_age=COOKIE_LIFETIME,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def is_known_browser(request: HttpRequest, credentials: dict[str, Any] | None = None) -> bool:
    """The cookie is tied to the password, so changing that forgets every browser."""
    remembered = request.get_signed_cookie(COOKIE, default=None, max_age=COOKIE_LIFETIME)
    user = User.objects.filter(username=(credentials or {}).get("username")).first() if remembered else None
    return user is not None and user.get_session_auth_hash() == remembered


def paused_response(request: HttpRequest, *details: object) -> HttpResponse:
    response = render(request, "accounts/paused.html", status=429)
    response["Retry-After"] = int(settings.AXES_COOLOFF_TIME.total_seconds())
    return response
