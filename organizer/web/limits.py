"""How many things of a kind one user may have."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Manager
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin

from organizer.web.parameters import previous_page

MOST_PROFILES = 500
MOST_TOKENS = 100


class LimitError(ValidationError):
    """As a ValidationError, it reaches callers of the API and of commands with its message."""


def check_room_for_profile(owner: User) -> None:
    """Call it in the transaction that saves the profile."""
    _check_room(owner, owner.profiles, MOST_PROFILES, "profiles and trackers", "Delete")


def check_room_for_token(owner: User) -> None:
    """Call it in the transaction that saves the token."""
    _check_room(owner, owner.api_tokens, MOST_TOKENS, "API tokens", "Revoke")


def _check_room(owner: User, things: Manager[Any], most: int, noun: str, remedy: str) -> None:
    # Two requests at once take turns, or both would find the last place free.
    User.objects.select_for_update().filter(pk=owner.pk).first()
    if things.count() >= most:
        raise LimitError(f"An account can have {most} {noun} at most. {remedy} one to make room.")


class LimitMiddleware(MiddlewareMixin):
    """Many pages make a profile. Each shows the refusal where its form was."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, LimitError):
            return None
        messages.error(request, error.message)
        return HttpResponseRedirect(previous_page(request))
