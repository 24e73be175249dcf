"""Many slow news sites, each on a loopback address of its own, which needs Linux."""

import asyncio
import threading
from collections.abc import Sequence
from contextlib import closing, suppress

ANSWER_SECONDS = 0.2
ITEMS_PER_FEED = 20
# One feed in twenty is broken: half of those never answer, and half answer 500.
BROKEN_EVERY = 20


def start_sites(count: int, articles: Sequence[bytes] = ()) -> list[str]:
    """Start the sites, and return the addresses of their feeds.

    If gzipped pages are given as `articles`, the feeds' items lead to those, and no feed is broken.
    """

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            _, kind, *numbers = (await reader.readuntil(b"\r\n\r\n")).split()[1].split(b"/")
            await asyncio.sleep(ANSWER_SECONDS)
            head, body = b"404 Not FoundLink", b""
            if kind == b"news":
                head = b"200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Encoding: gzip"
                body = articles[int(numbers[0]) % len(articles)]
            elif kind == b"feed" and (articles or int(numbers[0]) % BROKEN_EVERY):
                head, body = b"200 OK", _feed(int(numbers[0]))
            elif kind == b"feed" and int(numbers[0]) % (2 * BROKEN_EVERY):
                head = b"500 Error"
            elif kind == b"feed":
                await reader.read()
            writer.write(b"HTTP/1.1 %s\r\nContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
            await writer.drain()

    loop = asyncio.new_event_loop()
    urls = []
    for number in range(count):
        address = f"127.1.{number // 250}.{number % 250 + 1}"
        server = loop.run_until_complete(asyncio.start_server(answer, address, 0))
        urls.append(f"http://{address}:{server.sockets[0].getsockname()[1]}/feed/{number}")
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return urls


def _feed(number: int) -> bytes:
    items = "".join(
        f"<item><title>Town{number} council debates plan{number}x{n}</title>"
        f"<link>/news/{number * ITEMS_PER_FEED + n}</link><pubDate>Tue, 04 Mar 2025 {n:02}:00:00 GMT</pubDate>"
        f"<description>{f'Town{number} will vote on plan{number}x{n} this week. ' * 5}</description></item>"
        for n in range(ITEMS_PER_FEED)
    )
    return f"<rss><channel><title>Town{number} Courier</title>{items}</channel></rss>".encode()
