"""The stylesheets as one file, which browsers keep until it changes."""

import hashlib
from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse

from organizer.web.paths import path_to

# In the order of the cascade.
SHEETS = ["base", "layout", "reading", "forms", "topics", "folders", "corrections", "trackers", "touch"]


@cache
def _styles() -> bytes:
    return b"\n".join((settings.ASSETS_DIR / "static" / "css" / f"{name}.css").read_bytes() for name in SHEETS)


@cache
def _version() -> str:
    return hashlib.sha256(_styles()).hexdigest()[:12]


def stylesheet_url() -> str:
    return f"{path_to('styles')}?v={_version()}"


@login_not_required
def styles(request: HttpRequest) -> HttpResponse:
    keeping = "private, max-age=31536000, immutable" if request.GET.get("v") == _version() else "no-cache"
    return HttpResponse(_styles(), content_type="text/css; charset=utf-8", headers={"Cache-Control": keeping})
