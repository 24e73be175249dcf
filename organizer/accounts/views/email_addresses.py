"""Changing and confirming one's e-mail address."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from organizer.accounts.email_addresses import (
    awaits_confirmation,
    confirm_address,
    mail_confirmation_link,
    user_to_confirm,
)
from organizer.accounts.forms import EmailForm
from organizer.accounts.mail import MailError
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, submitted


def change(request: SignedInRequest) -> HttpResponse:
    form = EmailForm(request.user, submitted(request), initial={"email": request.user.email})
    if not form.is_valid():
        return render(request, "accounts/change.html", {"form": form, "title": "Change your e-mail address"})
    request.user.email = form.cleaned_data["email"]
    request.user.save(update_fields=["email"])
    messages.success(request, "Saved.")
    _mail_link_if_needed(request)
    return redirect("preferences")


@require_POST
def ask_confirmation(request: SignedInRequest) -> HttpResponse:
    _mail_link_if_needed(request)
    return go_back(request)


def _mail_link_if_needed(request: SignedInRequest) -> None:
    if not awaits_confirmation(request.user):
        return
    try:
        mail_confirmation_link(request.user)
    except MailError as error:
        messages.error(request, f"No link to confirm your address was sent. {error}")
    else:
        messages.success(request, f"A link has been mailed to {request.user.email}. Open it to confirm the address.")


@login_not_required
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, since mail scanners open every link."""
    user = user_to_confirm(token)
    if user and request.method == "POST":
        confirm_address(user)
        return redirect("confirm_address", token)
    return render(request, "accounts/confirm_address.html", {"person": user}, status=200 if user else 404)
