"""What every page with a list of clusters shares."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from organizer.reading.detail import describe_cluster
from organizer.reading.rows import Row, add_timelines

PAGE_SIZE = 30
LAST_PAGE = 100


def number_parameter(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 18 else None


def page_number(request: HttpRequest) -> int:
    return min(number_parameter(request, "page") or 1, LAST_PAGE)


def page_links(page: int, has_next: bool) -> dict[str, int | None]:
    return {"previous_page": page - 1, "next_page": page + 1 if has_next and page < LAST_PAGE else None}


def render_rows(request: HttpRequest, template: str, rows: list[Row], context: dict[str, Any]) -> HttpResponse:
    """The list, with its first cluster open in the pane beside it."""
    add_timelines(rows)
    detail = describe_cluster(rows[0].cluster, rows[0].since) if rows else None
    return render(request, template, {"rows": rows, "detail": detail} | context)
