"""Who may see what. Every view needs a signed-in user unless it is marked here."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.views.csrf import csrf_failure

from organizer.web.parameters import previous_page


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

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        return _sign_in_again(request) if request.method == "POST" else super().handle_no_permission(request, view_func)


def refuse_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a failed CSRF check. A browser that has dropped its cookies needs to sign in, not to hear of the check."""
    view = request.resolver_match.func if request.resolver_match else None
    if getattr(view, "login_required", True) and not request.user.is_authenticated:
        return _sign_in_again(request)
    return csrf_failure(request, reason)


def _sign_in_again(request: HttpRequest) -> HttpResponseRedirect:
    """Signing in leads to the page that the form was on, since the form's own address may not be a page."""
    messages.error(request, "You were signed out, so nothing was changed. Sign in and try again.")
    return redirect_to_login(previous_page(request))
