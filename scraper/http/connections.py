"""Opens the sockets for `fetch`: only to addresses that were checked, and only until the request's deadline."""

import contextlib
import functools
import http.client
import ipaddress
import socket
import ssl
import threading
import time
from typing import Any

import certifi
from django.conf import settings
from requests.adapters import HTTPAdapter

from scraper.http.errors import RefusedError

SECONDS_TO_CONNECT = 8
# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, translated, compatible and NAT64.
IPV4_EMBEDDING_NETWORKS = [
    ipaddress.ip_network(net) for net in ("::ffff:0:0/96", "::ffff:0:0:0/96", "::/96", "64:ff9b::/96")
]


def is_allowed(address_text: str) -> bool:
    address = ipaddress.ip_address(address_text)
    if any(address in network for network in settings.ORGANIZER_ALLOW_NETWORKS):
        return True
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in IPV4_EMBEDDING_NETWORKS):
            return is_allowed(str(ipaddress.IPv4Address(address.packed[-4:])))
        if address.sixtofour or address.teredo or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def resolve(host: str, port: int | None) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def resolve_allowed(host: str, port: int | None) -> list[str]:
    addresses = resolve(host, port)
    allowed = [address for address in addresses if is_allowed(address)]
    if not allowed:
        raise RefusedError(f"{addresses[0]} is a private address. To fetch it, add it to ORGANIZER_ALLOW_NETWORKS.")
    return allowed


class FinalResponse(http.client.HTTPResponse):
    """Skips every interim answer, such as 103 Early Hints. The standard library skips only 100 Continue."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, http.client.CONTINUE if 102 <= status < 200 else status, reason


class GuardedAdapter(HTTPAdapter):
    """An adapter for a single request.

    A socket's timeout restarts with every byte, so a timer enforces the deadline on a server that sends very slowly.
    """

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._deadline = time.monotonic() + seconds
        self._timer: threading.Timer | None = None
        self._watched: socket.socket | None = None

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        make_connection = pool.ConnectionCls

        def make_guarded_connection(**options: Any) -> Any:
            connection = make_connection(**options)
            # urllib3 has no public way to supply the socket, so requirements.txt caps it.
            connection._new_conn = functools.partial(self._connect, connection.host, connection.port)
            connection.response_class = FinalResponse
            return connection

        pool.ConnectionCls = make_guarded_connection
        return pool

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        # By default the certificate store is loaded again for each connection, which costs more than the request.
        if conn.scheme == "https":
            conn.conn_kw["ssl_context"] = tls_context()

    def _connect(self, host: str, port: int) -> socket.socket:
        # With a proxy, this is the proxy's address, which the administrator chose.
        *others, last = resolve(host, port) if settings.ORGANIZER_PROXY else resolve_allowed(host, port)
        for address in others:
            with contextlib.suppress(OSError):
                return self._open(address, port)
        return self._open(last, port)

    def _open(self, address: str, port: int) -> socket.socket:
        if not self.seconds_left:
            raise TimeoutError
        opened = socket.create_connection((address, port), min(SECONDS_TO_CONNECT, self.seconds_left))
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The timer gets a copy of the socket, because starting TLS detaches the original from its descriptor.
        self._watched = opened.dup()
        self._timer = threading.Timer(self.seconds_left, _shut_down, [self._watched])
        self._timer.daemon = True
        self._timer.start()
        return opened

    def close(self) -> None:
        super().close()
        if self._timer and self._watched:
            self._timer.cancel()
            _shut_down(self._watched)
            self._watched.close()


def _shut_down(watched: socket.socket) -> None:
    with contextlib.suppress(OSError):
        watched.shutdown(socket.SHUT_RDWR)


@functools.cache
def tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
