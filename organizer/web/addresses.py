"""Absolute addresses of this site's pages, for mail, feeds and links that are passed on."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_script_prefix

DEFAULT_ORIGIN = "http://127.0.0.1:8000"


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """`path` comes from reverse(). Give the request only for a link shown to its sender, who chose its Host header."""
    if request and not settings.ORGANIZER_BASE_URL:
        return request.build_absolute_uri(path)
    # reverse() adds the sub-path only in threads that have served a request.
    return f"{base_url()}/{path.removeprefix(get_script_prefix())}"


def base_url() -> str:
    recorded = settings.DATA_DIR / "origin"
    return str(settings.ORGANIZER_BASE_URL or (recorded.read_text() if recorded.exists() else DEFAULT_ORIGIN))


def record_origin(origin: str) -> None:
    """Tell the worker where `serve` listens, for when no base URL is set."""
    (settings.DATA_DIR / "origin").write_text(origin)
