"""Makes every outgoing HTTP request. It refuses private addresses, and limits size, time and redirects."""

import contextlib
import socket
import ssl
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from http.client import responses as status_names
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from requests.utils import requote_uri

from scraper.http.connections import GuardedAdapter, resolve_allowed
from scraper.http.errors import RedirectLoopError, RefusedError, ScrapeError

AGENT_NAME = "EventOrganizer"
USER_AGENT = f"{AGENT_NAME}/0.1 (self-hosted news aggregator)"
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
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    moved_to: str = ""  # Where permanent redirects led, up to the first temporary one.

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
    before_request: Callable[[str], None] | None = None,
) -> Response:
    """GET `url`, or POST `post` to it. Any status is returned; ScrapeError means that there was no usable answer.

    A POST is never redirected. `before_request` is given each address in turn, and may wait or raise.
    """
    headers = dict(headers or {})
    moved_to, moving = "", True
    for _ in range(MAX_REDIRECTS + 1):
        _check_address(url)
        if before_request:
            before_request(url)
        started = time.monotonic()
        response = _request(url, headers, post, max_bytes, seconds)
        seconds -= time.monotonic() - started
        if response.status not in REDIRECTS or "Location" not in response.headers or post is not None:
            return replace(response, moved_to=moved_to)
        target = _redirect_target(response)
        if urlsplit(target)[:2] != urlsplit(url)[:2]:
            headers = {name: value for name, value in headers.items() if name.lower() in PORTABLE_HEADERS}
        url = target
        moving = moving and response.status in PERMANENT_REDIRECTS
        if moving:
            moved_to = url
    raise RedirectLoopError(f"The address redirects more than {MAX_REDIRECTS} times.")


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise RefusedError("Only well-formed http and https addresses are fetched.")


def _redirect_target(response: Response) -> str:
    # Headers arrive as Latin-1, but servers write addresses in UTF-8.
    location = response.headers["Location"].encode("latin-1").decode(errors="replace")
    try:
        target = urlsplit(requote_uri(urljoin(response.url, location)))
    except ValueError as error:
        raise ScrapeError("The server redirects to a malformed address.") from error
    origin = urlsplit(response.url)
    if (
        "@" not in target.netloc
        and target.netloc == origin.netloc.rpartition("@")[2]
        and target.scheme >= origin.scheme
    ):
        # The credentials in the address are kept, as the server is the same and https does not become http.
        target = target._replace(netloc=origin.netloc)
    return target.geturl()


def _request(url: str, headers: dict[str, str], post: bytes | None, max_bytes: int, seconds: float) -> Response:
    """Avoids requests.Session, which would add cookies, .netrc, the environment's proxies and unchecked redirects."""
    headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip, deflate", **headers}
    proxies = {"all": settings.ORGANIZER_PROXY} if settings.ORGANIZER_PROXY else {}
    with contextlib.closing(GuardedAdapter(seconds)) as adapter:
        try:
            request = requests.Request("GET" if post is None else "POST", url, headers, data=post).prepare()
            if proxies:
                _check_proxied(str(request.url))
            with adapter.send(request, stream=True, timeout=MAX_SILENT_SECONDS, proxies=proxies) as answer:
                body = _read_body(answer, max_bytes) if 200 <= answer.status_code < 300 else b""
            if not adapter.seconds_left:
                raise TimeoutError
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise ScrapeError(_explain(error if adapter.seconds_left else TimeoutError())) from error
    return Response(url, answer.status_code, answer.headers, body)


def _check_proxied(url: str) -> None:
    # A name that does not resolve here is allowed, because often only the proxy can resolve outside names.
    with contextlib.suppress(socket.gaierror):
        resolve_allowed(urlsplit(url).hostname or "", None)


def _read_body(answer: requests.Response, max_bytes: int) -> bytes:
    too_large = RefusedError(f"The answer is larger than the limit of {max_bytes / 1e6:g} MB.")
    if (answer.raw.length_remaining or 0) > max_bytes:
        raise too_large
    body = bytearray()
    for chunk in answer.iter_content(256 * 1024):
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


EXPLANATIONS: list[tuple[type[BaseException], str]] = [
    (requests.exceptions.ProxyError, "The proxy could not be reached, or refused the request."),
    (socket.gaierror, "The host name was not found."),
    (ConnectionRefusedError, "The server refused the connection."),
    (TimeoutError, "The server took too long to answer."),
    (ssl.SSLCertVerificationError, "The server's certificate is expired, untrusted or made for another name."),
    (ssl.SSLError, "A secure connection could not be set up."),
    (urllib3.exceptions.DecodeError, "The answer's compression is damaged."),
    (urllib3.exceptions.IncompleteRead, "The connection broke before the answer was complete."),
    (ConnectionError, "The server closed the connection without a full answer."),
    (requests.exceptions.InvalidURL, "The address is malformed."),
]


def _explain(error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    for kind, explanation in EXPLANATIONS:
        if any(isinstance(cause, kind) for cause in causes):
            return explanation
    return f"The request failed: {repr(causes[-1])[:200]}."
