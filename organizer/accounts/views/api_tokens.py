"""Making and revoking API tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from organizer.accounts.api_tokens import issue_token
from organizer.accounts.forms import TokenForm
from organizer.web.access import SignedInRequest
from organizer.web.addresses import absolute_url
from organizer.web.parameters import submitted


@never_cache
def new_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(submitted(request))
    token = issue_token(request.user, form.cleaned_data["name"]) if form.is_valid() else None
    root = absolute_url(reverse("api_root"), request)
    return render(request, "accounts/new_token.html", {"form": form, "token": token, "root": root})


def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=token_id)
    if request.method == "POST":
        token.delete()
        messages.success(request, f"Revoked the token “{token}”.")
        return redirect("preferences")
    return render(request, "accounts/revoke_token.html", {"token": token})
