"""The web server of `serve`."""

import errno
import ipaddress
import signal
import socket
import sys

import waitress
from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection

from organizer.operations.serving.heaps import limit_heaps
from organizer.operations.serving.request_queue import RequestQueue

PAGE_THREADS = 8
LARGEST_REQUEST_BYTES = 32 * 2**20


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} on {host} is already in use. Choose another with --port.") from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error


def local_origin(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        return f"http://localhost:{port}"
    return f"http://[{host}]:{port}" if address.version == 6 else f"http://{host}:{port}"


def serve_pages(listener: socket.socket) -> None:
    """Answer requests until Ctrl-C or SIGTERM."""
    host = listener.getsockname()[0]
    # Without a base URL, whoever opens the server to a network reaches it by names that cannot be known here.
    is_unnamed = not settings.ORGANIZER_BASE_URL and not ipaddress.ip_address(host).is_loopback
    settings.ALLOWED_HOSTS.append("*" if is_unnamed else host)
    limit_heaps(1)
    waitress.serve(
        # While one request waits for a database server, others can use the time.
        RequestQueue(get_wsgi_application(), concurrency=1 if connection.vendor == "sqlite" else 2),
        sockets=[listener],
        threads=PAGE_THREADS,
        max_request_body_size=LARGEST_REQUEST_BYTES,
        connection_limit=500,
        url_scheme="https" if settings.SECURE_SSL_REDIRECT else "http",
        # Takes the sub-path off a request that has it, so a proxy may pass it on or strip it.
        url_prefix=settings.FORCE_SCRIPT_NAME or "",
        # organizer.accounts.proxies decides whom to believe: it knows ranges, and waitress only one address.
        clear_untrusted_proxy_headers=False,
        ident="Event Organizer",
    )


def exit_on_signals() -> None:
    # SIGINT too: a shell starts background jobs with it ignored.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: sys.exit(0))
