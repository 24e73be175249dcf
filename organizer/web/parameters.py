"""Reads the small values that links and forms carry."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def numbers(values: QueryDict, name: str) -> list[int]:
    return [int(text) for text in values.getlist(name) if text.isdecimal() and len(text) < 18]


def number(values: QueryDict, name: str) -> int | None:
    return next(iter(numbers(values, name)), None)


def is_fragment_request(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def go_back(request: HttpRequest, anchor: str = "") -> HttpResponse:
    """Redirect to the page of this site that the form was on."""
    target = request.POST.get("next", "")
    if not url_has_allowed_host_and_scheme(target, allowed_hosts=None):
        target = reverse("top")
    return HttpResponseRedirect(f"{target}#{anchor}" if anchor else target)


def submitted(request: HttpRequest) -> QueryDict | None:
    """The posted data, or None for a request that only shows the form."""
    return request.POST if request.method == "POST" else None
