"""Django's admin hands its lists' parameters to the database unchecked. This refuses those that would fail there."""

import re
from typing import Any

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin

ID = re.compile(r"[0-9]{1,18}")
LONG_NUMBER = re.compile(r"\d{19}")


class AdminParametersMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if not request.resolver_match or request.resolver_match.app_name != "admin":
            return None
        if "%00" in request.get_full_path():
            return HttpResponseBadRequest("The address may not contain a NUL character.", content_type="text/plain")
        if any(_is_unusable(name, " ".join(values)) for name, values in request.GET.lists()):
            return HttpResponseBadRequest("A filter has a pattern or too large a number.", content_type="text/plain")
        if not all(map(ID.fullmatch, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            return HttpResponseBadRequest("The chosen rows must be given by their ids.", content_type="text/plain")
        return None


def _is_unusable(name: str, value: str) -> bool:
    return name.endswith("regex") or ("__" in name and LONG_NUMBER.search(value) is not None)
