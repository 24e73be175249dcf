"""The ways in: signing in, registering, accepting an invitation, and a forgotten password."""

import logging
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from organizer.accounts.credentials import what_ended
from organizer.accounts.forms import ForgottenPasswordForm, NewAccountForm
from organizer.accounts.invitations import accept, find_invitation
from organizer.accounts.mail import MailError
from organizer.accounts.passwords import has_password, mail_reset_links
from organizer.accounts.roles import needs_administrator
from organizer.accounts.throttling import remember_browser
from organizer.web.parameters import submitted

logger = logging.getLogger(__name__)


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        extra = {"needs_administrator": needs_administrator(), "can_register": settings.ORGANIZER_OPEN_REGISTRATION}
        return super().get_context_data(**kwargs) | extra

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.get_user())
        return response


class SetPassword(PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("top")

    def form_valid(self, form: Any) -> HttpResponse:
        ended = f" {what_ended('Your')}" if has_password(form.user) else ""
        response = super().form_valid(form)
        messages.success(self.request, f"Your password is set.{ended}")
        return response


def welcome(request: HttpRequest, new_user: User) -> HttpResponse:
    login(request, new_user, backend="django.contrib.auth.backends.ModelBackend")
    response = redirect("top")
    remember_browser(response, new_user)
    return response


@login_not_required
def register(request: HttpRequest) -> HttpResponse:
    if not settings.ORGANIZER_OPEN_REGISTRATION:
        raise Http404
    form = NewAccountForm(submitted(request))
    if form.is_valid():
        return welcome(request, form.save())
    return render(request, "accounts/new_account.html", {"form": form})


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = find_invitation(token)
    form = NewAccountForm(submitted(request))
    if found and not form.is_valid():
        return render(request, "accounts/new_account.html", {"form": form, "invitation": found})
    if found and accept(found, form.save(commit=False)):
        return welcome(request, form.instance)
    return render(request, "accounts/spent_invitation.html", status=404)


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(submitted(request))
    if settings.ORGANIZER_SENDS_MAIL and form.is_valid():
        try:
            mail_reset_links(form.cleaned_data["email"])
        except MailError as error:
            logger.error("A password link could not be mailed. %s", error)
            form.add_error(
                None, "This site cannot send mail just now. Try again, or ask an administrator to make you a link."
            )
    return render(request, "accounts/forgotten.html", {"form": form, "sends_mail": settings.ORGANIZER_SENDS_MAIL})
