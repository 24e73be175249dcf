"""The API's pages: tokens, and its reference."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from organizer.access import SignedInRequest, shared_news
from organizer.addresses import absolute_url
from organizer.api.reference import answer_shapes, routes_by_subject
from organizer.api.tokens import issue_token, user_of
from organizer.models import ApiToken
from organizer.views.parameters import submitted


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]


@never_cache
def new_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(submitted(request))
    token = issue_token(request.user, form.cleaned_data["name"]) if form.is_valid() else None
    root = absolute_url(reverse("api_root"), request)
    return render(request, "api/new_token.html", {"form": form, "token": token, "root": root})


def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=token_id)
    if request.method == "POST":
        token.delete()
        messages.success(request, f"Revoked the token “{token}”.")
        return redirect("preferences")
    return render(request, "api/revoke_token.html", {"token": token})


@shared_news
def reference(request: HttpRequest) -> HttpResponse:
    schema = _schema()
    return render(
        request, "api/reference.html", {"subjects": routes_by_subject(schema), "shapes": answer_shapes(schema)}
    )


@login_not_required
def openapi(request: HttpRequest) -> HttpResponse:
    """For a browser that is signed in as well as for a program with a token."""
    token = request.headers.get("Authorization", "").rpartition(" ")[2]
    if settings.ORGANIZER_PUBLIC or request.user.is_authenticated or user_of(token):
        return JsonResponse(_schema())
    return JsonResponse({"detail": "Sign in, or send a token."}, status=401, headers={"WWW-Authenticate": "Bearer"})


def _schema() -> dict[str, Any]:
    from organizer.api.application import api

    return api.get_openapi_schema()
