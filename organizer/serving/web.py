"""The web server of `serve`."""

import errno
import ipaddress
import signal
import socket
import sys

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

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
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        # Whoever opens the server to a network reaches it by names that cannot be known here.
        settings.ALLOWED_HOSTS.append("*")
    else:
        settings.ALLOWED_HOSTS.append(listener.getsockname()[0])
    create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=PAGE_THREADS,
        max_request_body_size=LARGEST_REQUEST_BYTES,
        connection_limit=500,
        ident="Event Organizer",
    ).run()


def exit_on_signals() -> None:
    # SIGINT too: a shell starts background jobs with it ignored.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: sys.exit(0))
