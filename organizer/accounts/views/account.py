"""One's own account."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from organizer.accounts.credentials import what_ended
from organizer.accounts.forms import ConfirmedForm, PreferencesForm
from organizer.accounts.own_data import delete_account, export_own_data
from organizer.accounts.passwords import has_password
from organizer.accounts.preferences import preferences_of, save_preferences
from organizer.accounts.throttling import remember_browser
from organizer.web.access import SignedInRequest
from organizer.web.parameters import submitted


def change_password(request: SignedInRequest) -> HttpResponse:
    if not has_password(request.user):
        messages.info(request, "You have no password here. If you need one, an administrator can make you a link.")
        return redirect("preferences")
    form = PasswordChangeForm(request.user, submitted(request))
    if not form.is_valid():
        return render(
            request, "accounts/change.html", {"form": form, "title": "Change your password", "ends_access": True}
        )
    update_session_auth_hash(request, form.save())
    messages.success(request, f"Your password is changed. {what_ended('Your')}")
    response = redirect("preferences")
    remember_browser(response, request.user)
    return response


def export(request: SignedInRequest) -> HttpResponse:
    return JsonResponse(
        export_own_data(request.user),
        json_dumps_params={"indent": 1, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="event-organizer-account.json"'},
    )


def delete(request: SignedInRequest) -> HttpResponse:
    form = ConfirmedForm(request.user, submitted(request))
    if form.is_valid():
        try:
            delete_account(request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            logout(request)
            messages.success(request, "Your account is deleted, with everything of yours.")
            return redirect("login")
    return render(request, "accounts/delete.html", {"form": form})


def preferences(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(submitted(request), instance=preferences_of(request.user))
    if form.is_valid():
        save_preferences(request.user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("preferences")
    return render(request, "accounts/preferences.html", {"form": form})
