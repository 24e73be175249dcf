"""Reads the small values that links and forms carry."""

from urllib.parse import urlsplit

from django.conf import settings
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


def previous_page(request: HttpRequest) -> str:
    """The path and query of the page of this site that the browser says it was on, or else of the top stories."""
    referrer = request.headers.get("Referer", "")
    hosts = {request.get_host(), urlsplit(settings.ORGANIZER_BASE_URL).netloc}
    if url_has_allowed_host_and_scheme(referrer, hosts):
        path = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
        if url_has_allowed_host_and_scheme(path, allowed_hosts=None):
            return path
    return reverse("top")


def submitted(request: HttpRequest) -> QueryDict | None:
    """The posted data, or None for a request that only shows the form."""
    return request.POST if request.method == "POST" else None
