"""Who may see what. Every view needs a signed-in user unless it is marked here."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase


class SignedInRequest(HttpRequest):
    user: User


def shared_news[View: Callable[..., HttpResponseBase]](view: View) -> View:
    """Mark a view that visitors may read when ORGANIZER_PUBLIC is on."""
    view.shared_news = True  # type: ignore[attr-defined]
    return view


def administrators_only[View: Callable[..., HttpResponseBase]](view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **arguments)

    return cast(View, guarded)


class SignInMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: Any, *arguments: Any) -> HttpResponseBase | None:
        if settings.ORGANIZER_PUBLIC and getattr(view_func, "shared_news", False):
            return None
        return super().process_view(request, view_func, *arguments)
