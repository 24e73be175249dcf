"""The API's reference, for people and for programs."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from organizer.accounts.api_tokens import user_of
from organizer.site.api_reference import answer_shapes, routes_by_subject
from organizer.web.access import shared_news
lazy from organizer.site.api_router import api


@shared_news
def reference(request: HttpRequest) -> HttpResponse:
    schema = _schema()
    return render(
        request, "site/api_reference.html", {"subjects": routes_by_subject(schema), "shapes": answer_shapes(schema)}
    )


@login_not_required
def openapi(request: HttpRequest) -> HttpResponse:
    """For a browser that is signed in as well as for a program with a token."""
    token = request.headers.get("Authorization", "").rpartition(" ")[2]
    if settings.ORGANIZER_PUBLIC or request.user.is_authenticated or user_of(token):
        return JsonResponse(_schema())
    return JsonResponse({"detail": "Sign in, or send a token."}, status=401, headers={"WWW-Authenticate": "Bearer"})


def _schema() -> dict[str, Any]:
    return api.get_openapi_schema()
