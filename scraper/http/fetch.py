"""Makes every outgoing HTTP request. It refuses private addresses, and limits size, time and redirects."""

import contextlib
import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from http.client import responses as status_names
from http.cookiejar import CookieJar
from urllib.parse import unquote_to_bytes, urljoin, urlsplit, urlunsplit

import requests
import urllib3
from django.conf import settings
from requests.auth import HTTPBasicAuth
from requests.cookies import extract_cookies_to_jar
from requests.utils import requote_uri

from scraper.http.connections import GuardedAdapter, resolve_allowed
from scraper.http.cookies import SiteCookies
from scraper.http.errors import RedirectLoopError, RefusedError, ScrapeError
from scraper.http.failures import explain
from scraper.parsing.refresh import refresh_target
from scraper.parsing.urls import with_ascii_host, with_credentials, without_credentials

AGENT_NAME = "EventOrganizer"
# Many sites refuse any agent that does not start like this.
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT_NAME}/0.1; self-hosted news aggregator)"
MAX_BYTES = 20_000_000
MAX_REDIRECTS = 10
MAX_SECONDS = 30.0
MAX_SILENT_SECONDS = 15.0
PERMANENT_REDIRECTS = {301, 308}
REDIRECTS = {302, 303, 307, *PERMANENT_REDIRECTS}
# A caller's headers may hold secrets, so only these follow a redirect to another server.
PORTABLE_HEADERS = {"accept", "if-none-match", "if-modified-since"}


@dataclass(frozen=True)
class Response:
    url: str  # Never with a password.
    status: int
    headers: Mapping[str, str]
    body: bytes
    moved_to: str = ""  # Where permanent redirects led, up to the first temporary one.
    via_refresh: bool = False  # Whether a page on the way sent its reader on.

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    def raise_unless_ok(self) -> None:
        if not 200 <= self.status < 300:
            raise ScrapeError(f"The server answered {self.status} {status_names.get(self.status, '')}".strip() + ".")


def fetch(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    post: bytes | None = None,
    max_bytes: int = MAX_BYTES,
    seconds: float = MAX_SECONDS,
    login_url: str = "",
    follow_refresh: bool = False,
    before_request: Callable[[str], None] | None = None,
) -> Response:
    """GET `url`, or POST `post` to it. Any status is returned; ScrapeError means that there was no usable answer.

    A POST is never redirected. A password in `url` or `login_url` goes with every request to that address's server.
    `before_request` is given each address in turn, and may wait or raise.
    """
    first_url, headers, cookies = url, dict(headers or {}), SiteCookies()
    moved_to, moving, via_refresh = "", True, False
    for _ in range(MAX_REDIRECTS + 1):
        _check_address(url)
        url = with_credentials(with_credentials(url, first_url), login_url)
        if before_request:
            before_request(url)
        started = time.monotonic()
        response = _request(url, headers, post, cookies.jar_for(url), max_bytes, seconds)
        seconds -= time.monotonic() - started
        url = _next_address(response, follow_refresh) if post is None else ""
        if not url:
            return replace(response, moved_to=moved_to, via_refresh=via_refresh)
        if urlsplit(url)[:2] != urlsplit(response.url)[:2]:
            headers = {name: value for name, value in headers.items() if name.lower() in PORTABLE_HEADERS}
        via_refresh = via_refresh or response.status not in REDIRECTS
        moving = moving and response.status in PERMANENT_REDIRECTS
        if url == without_credentials(first_url):  # The detour only set a cookie.
            moved_to, moving = "", False
        elif moving:
            moved_to = url
    raise RedirectLoopError(f"The address redirects more than {MAX_REDIRECTS} times.")


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(with_ascii_host(url))
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.netloc.isprintable() and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise RefusedError("Only well-formed http and https addresses are fetched.")


def _next_address(response: Response, follow_refresh: bool) -> str:
    if response.status in REDIRECTS and "Location" in response.headers:
        try:
            target = urlsplit(urljoin(response.url, _address_header(response, "Location")))
        except ValueError as error:
            raise ScrapeError("The server redirects to a malformed address.") from error
        # The host is left as it is, because a name in another script is not spelt with percent signs.
        return urlunsplit([*target[:2], *map(requote_uri, target[2:])])
    if follow_refresh and response.status == 200:
        return refresh_target(response.body, response.url, response.content_type, _address_header(response, "Refresh"))
    return ""


def _address_header(response: Response, name: str) -> str:
    # Headers arrive as Latin-1, but servers write addresses in UTF-8.
    return response.headers.get(name, "").encode("latin-1").decode(errors="replace")


def _request(
    url: str, headers: dict[str, str], post: bytes | None, jar: CookieJar, max_bytes: int, seconds: float
) -> Response:
    """Avoids requests.Session, which would add .netrc, the environment's proxies and unchecked redirects."""
    headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip, deflate", **headers}
    proxies = {"all": settings.ORGANIZER_PROXY} if settings.ORGANIZER_PROXY else {}
    login, url = _login(url), without_credentials(url)
    method, address = "GET" if post is None else "POST", with_ascii_host(url)
    with contextlib.closing(GuardedAdapter(seconds)) as adapter:
        try:
            request = requests.Request(method, address, headers, data=post, auth=login, cookies=jar).prepare()
            if proxies:
                _check_proxied(str(request.url))
            with adapter.send(request, stream=True, timeout=MAX_SILENT_SECONDS, proxies=proxies) as answer:
                extract_cookies_to_jar(jar, request, answer.raw)  # type: ignore[no-untyped-call]
                body = _read_body(answer, max_bytes) if 200 <= answer.status_code < 300 else b""
            if not adapter.seconds_left:
                raise TimeoutError
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise ScrapeError(explain(error if adapter.seconds_left else TimeoutError())) from error
    return Response(url, answer.status_code, answer.headers, body)


def _login(url: str) -> HTTPBasicAuth | None:
    """In UTF-8, as browsers send it. Left to itself, requests uses Latin-1 and ignores a name without a password."""
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return None
    return HTTPBasicAuth(unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or ""))


def _check_proxied(url: str) -> None:
    # A name that does not resolve here is allowed, because often only the proxy can resolve outside names.
    with contextlib.suppress(socket.gaierror):
        resolve_allowed(urlsplit(url).hostname or "", None)


def _read_body(answer: requests.Response, max_bytes: int) -> bytes:
    limit = f"{max_bytes / 1e6:g} MB" if max_bytes % 2**20 else f"{max_bytes // 2**20} MiB"
    too_large = RefusedError(f"The answer is larger than the limit of {limit}.")
    if (answer.raw.length_remaining or 0) > max_bytes:
        raise too_large
    body = bytearray()
    for chunk in answer.iter_content(256 * 1024):
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)
