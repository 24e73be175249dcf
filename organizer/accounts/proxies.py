"""What a reverse proxy says about a request. It is believed only from ORGANIZER_TRUSTED_PROXIES."""

from ipaddress import ip_address

from django.conf import settings
from django.contrib.auth.middleware import RemoteUserMiddleware
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponseBase

from organizer.web.middleware import Handler

# The longest username that Django allows.
LONGEST_NAME = 150


def trusted_proxies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if _is_trusted(request.META.get("REMOTE_ADDR", "")):
            if settings.ORGANIZER_AUTH_HEADER and (name := request.headers.get(settings.ORGANIZER_AUTH_HEADER)):
                # WSGI hands over a header's bytes as Latin-1.
                request.META[ProxySignInMiddleware.header] = name.encode("latin-1").decode(errors="replace")
            request.META["REMOTE_ADDR"] = _client_address(request)
        return get_response(request)

    return middleware


class ProxySignInMiddleware(RemoteUserMiddleware):
    # Without the HTTP_ prefix, no client can set it.
    header = "PROXY_VOUCHES_FOR"

    def process_request(self, request: HttpRequest) -> None:
        # SQLite would store a longer one, and then keep the data from moving to PostgreSQL.
        if len(request.META.get(self.header, "")) > LONGEST_NAME:
            raise BadRequest(f"The name in ORGANIZER_AUTH_HEADER has more than {LONGEST_NAME} characters")
        super().process_request(request)


def _is_trusted(address: str) -> bool:
    return _is_address(address) and any(ip_address(address) in net for net in settings.ORGANIZER_TRUSTED_PROXIES)


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def _client_address(request: HttpRequest) -> str:
    """Each proxy appends the address that it saw. All before the last untrusted address may be forged."""
    address: str = request.META["REMOTE_ADDR"]
    for hop in reversed(request.headers.get("X-Forwarded-For", "").split(",")):
        if not _is_trusted(address) or not _is_address(hop.strip()):
            break
        address = hop.strip()
    return address
