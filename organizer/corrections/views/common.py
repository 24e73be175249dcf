"""What the editors' pages share."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from clustering.corrections.editors import PERMISSION
from clustering.corrections.errors import CorrectionError
from clustering.corrections.models import Correction
from clustering.corrections.suggestions import Suggestion, search_clusters
from clustering.models import Cluster
from clustering.search import Query, QueryError, parse_query

editors_only = permission_required(PERMISSION, raise_exception=True)


def given(request: HttpRequest) -> QueryDict:
    """The values that the editor sent, from the form or from the address."""
    return request.POST if request.method == "POST" else request.GET


def attempt(request: HttpRequest, correct: Callable[[], Correction]) -> HttpResponse | None:
    """On a POST, make the correction and go to its result. None means that the form is to be shown."""
    if request.method != "POST":
        return None
    try:
        correction = correct()
    except CorrectionError as error:
        messages.error(request, f"Nothing was changed. {error}")
        return None
    messages.success(request, with_undo_button(f"{correction.summary}.", correction, "Undo"))
    return (
        redirect("cluster", correction.cluster_id) if correction.cluster_id else redirect("topic", correction.topic_id)
    )


def with_undo_button(text: str, correction: Correction, label: str) -> SafeString:
    url = reverse("undo_correction", args=[correction.pk])
    return format_html('{} <button form="act" formaction="{}">{}</button>', text, url, label)


def render_form(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """A form is rendered after a POST only if the correction was refused, so the status is then 409."""
    status = HTTPStatus.CONFLICT if request.method == "POST" else HTTPStatus.OK
    return render(request, f"corrections/{template}.html", context | {"given": given(request)}, status=status)


def read_search(request: HttpRequest) -> tuple[Query | None, dict[str, Any]]:
    """The query typed in the form's search box, if any, and the template context that shows the box again."""
    text = given(request).get("find", "").strip()
    try:
        return parse_query(text, timezone.get_current_timezone()) if text else None, {"find": text}
    except QueryError as error:
        return None, {"find": text, "search_error": error}


def offer_clusters(request: HttpRequest, cluster: Cluster, suggest: Callable[[], list[Suggestion]]) -> dict[str, Any]:
    """The context that offers clusters to choose from: search results if the editor searched, otherwise suggestions."""
    query, context = read_search(request)
    offered = search_clusters(query, cluster.pk) if query else suggest()
    return context | {"cluster": cluster, "offered": offered, "searched": query}
