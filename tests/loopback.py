"""A real web server on loopback, for tests and benchmarks.

with Site() as site:
    site.serve("/feed", rss(item("Ferry returns", site.url("/ferry"))))
"""

import contextlib
import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    at: float


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.command, self.path, self.headers, body, time.monotonic()))
        routes = self.server.routes
        route = routes.get(self.path) or routes.get(self.path.partition("?")[0])
        with contextlib.suppress(ConnectionError):
            if route:
                route(self)
            else:
                self.reply("Not found", status=404)

    do_POST = do_GET

    def reply(self, body: str | bytes = b"", status: int = 200, headers: dict[str, str] | None = None) -> None:
        content = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": str(len(content)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args: Any) -> None:
        """Quiet."""


class Site(ThreadingHTTPServer):
    """Answers the paths given to `serve`, `redirect` and `routes`, and 404 to the rest. Records every request.

    With `tls`, from `tests.certificates.server_context`, it speaks HTTPS.
    """

    request_queue_size = 128

    def __init__(self, address: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> None:
        super().__init__((address, 0), Handler)
        self.tls = tls
        self.host = f"{address}:{self.server_port}"
        self.routes: dict[str, Callable[[Handler], object]] = {}
        self.requests: list[Request] = []
        self.closing = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *args: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        if not self.tls:
            return super().finish_request(request, client_address)
        # A client that refuses the certificate breaks off the handshake.
        with contextlib.suppress(OSError), self.tls.wrap_socket(request, server_side=True) as secured:
            return super().finish_request(secured, client_address)

    def url(self, path: str = "/") -> str:
        return f"{'https' if self.tls else 'http'}://{self.host}{path}"

    def serve(
        self,
        path: str,
        body: str | bytes = b"",
        *,
        status: int = 200,
        content_type: str = "",
        headers: dict[str, str] | None = None,
    ) -> str:
        """Returns the address. Without a content type, text that starts like a page is HTML and the rest XML."""
        is_page = isinstance(body, str) and body.lower().startswith(("<!doctype html", "<html"))
        content_type = content_type or ("text/html; charset=utf-8" if is_page else "application/xml")
        self.routes[path] = lambda handler: handler.reply(
            body, status, {"Content-Type": content_type, **(headers or {})}
        )
        return self.url(path)

    def redirect(self, path: str, target: str, status: int = 302) -> str:
        return self.serve(path, status=status, headers={"Location": target})

    def hang(self, path: str) -> str:
        self.routes[path] = lambda handler: self.closing.wait()
        return self.url(path)

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]


def item(title: str = "", link: str = "", **fields: str) -> str:
    """An RSS item. Further fields go by their element names: guid, description, pubDate."""
    elements = {"title": title, "link": link, **fields}
    return "<item>" + "".join(f"<{name}>{escape(text)}</{name}>" for name, text in elements.items() if text) + "</item>"


def rss(*items: str, title: str = "Example Courier") -> str:
    channel = f"<title>{escape(title)}</title>{''.join(items)}"
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{channel}</channel></rss>'


def article_page(title: str, text: str, head: str = "") -> str:
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    return (
        f'<!doctype html><html lang="en"><head><title>{escape(title)}</title>{head}</head>'
        f"<body><article><h1>{escape(title)}</h1>{paragraphs}</article></body></html>"
    )
