"""Serves stories as news sites on loopback, each outlet on its own port, and releases them in waves."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import urlsplit

from demo import pages
from demo.stories import DemoStory, Outlet

SHUTDOWN_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Feed:
    name: str
    category: str
    url: str


class Outlets:
    """A context manager. Entering it starts the sites with the first wave already published."""

    def __init__(self, stories: Iterable[DemoStory]) -> None:
        self.wave = 0
        self.feeds: list[Feed] = []
        self._stories = list(stories)
        self._sites: dict[Outlet, _Site] = {}

    def __enter__(self) -> Self:
        for outlet in dict.fromkeys(story.outlet for story in self._stories):
            site = self._sites[outlet] = _Site(outlet)
            threading.Thread(target=site.serve_forever, args=[SHUTDOWN_POLL_SECONDS], daemon=True).start()
            self.feeds.append(Feed(outlet.name, outlet.category, site.url + pages.FEED_PATH))
        self.release_wave()
        return self

    def __exit__(self, *exception: object) -> None:
        # Each site takes up to one poll to stop, so they wait together.
        with ThreadPoolExecutor(max_workers=max(len(self._sites), 1)) as pool:
            list(pool.map(_Site.stop, self._sites.values()))

    def release_wave(self) -> bool:
        """Publish the next wave, dated back from now. False if there was none left."""
        later_waves = {story.wave for story in self._stories if story.wave > self.wave}
        if not later_waves:
            return False
        self.wave = min(later_waves)
        now = datetime.now(UTC).replace(microsecond=0)
        for number, story in enumerate(self._stories, start=1):
            if story.wave == self.wave:
                published = now - max(story.age, timedelta(0))
                self._sites[story.outlet].publish(pages.Article(story, number, published))
        return True


class _Site(ThreadingHTTPServer):
    request_queue_size = 128  # The default of 5 stalls a scraper that fetches in parallel.

    def __init__(self, outlet: Outlet) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.outlet = outlet
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._articles: dict[str, pages.Article] = {}
        self._lock = threading.Lock()

    def publish(self, article: pages.Article) -> None:
        with self._lock:
            self._articles[article.path] = article

    def stop(self) -> None:
        self.shutdown()
        self.server_close()

    def render(self, path: str) -> tuple[str, str] | None:
        """The media type and text at a path, if there is anything there."""
        if path == "/robots.txt":
            return "text/plain", "User-agent: *\nAllow: /\n"
        if path == "/":
            return "text/html", pages.render_home(self.outlet, self._list_newest_first())
        if path == pages.FEED_PATH:
            feed = pages.render_feed(self.outlet, self.url, self._list_newest_first())
            return f"application/{self.outlet.feed_format}+xml", feed
        if path in self._articles:
            return "text/html", pages.render_article(self._articles[path])
        return None

    def _list_newest_first(self) -> list[pages.Article]:
        with self._lock:
            return sorted(self._articles.values(), key=lambda article: article.published, reverse=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        page = self.server.render(urlsplit(self.path).path)
        if page is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        media_type, text = page
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests out of the demo's terminal."""
