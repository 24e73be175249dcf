"""Times one round of polling by a real `serve`, with default settings, over many slow and some broken feeds.

Usage: python -m benchmarks.polling [FEEDS]. Each feed has a loopback address of its own, which needs Linux.
"""

import asyncio
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from benchmarks.program import Program, seconds_until
from scraper.opml import Subscription, write_opml

ANSWER_SECONDS = 0.2
ITEMS_PER_FEED = 20
# One feed in twenty is broken: half of those never answer, and half answer 500.
BROKEN_EVERY = 20


def feed(number: int) -> bytes:
    items = "".join(
        f"<item><title>Town{number} council debates plan{number}x{n}</title><link>/news/{n}</link>"
        f"<pubDate>Tue, 04 Mar 2025 {n:02}:00:00 GMT</pubDate>"
        f"<description>{f'Town{number} will vote on plan{number}x{n} this week. ' * 5}</description></item>"
        for n in range(ITEMS_PER_FEED)
    )
    return f"<rss><channel><title>Town{number} Courier</title>{items}</channel></rss>".encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer):
        path = (await reader.readuntil(b"\r\n\r\n")).split()[1]
        await asyncio.sleep(ANSWER_SECONDS)
        status, body = b"404 Not Found", b""
        if path != b"/robots.txt":
            number = int(path[1:])
            if number % (2 * BROKEN_EVERY) == 0:
                await reader.read()
                return
            status, body = (b"200 OK", feed(number)) if number % BROKEN_EVERY else (b"500 Error", b"")
        writer.write(b"HTTP/1.1 %s\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))
        await writer.drain()


def start_sites(count: int) -> list[str]:
    loop = asyncio.new_event_loop()
    urls = []
    for number in range(count):
        address = f"127.1.{number // 250}.{number % 250 + 1}"
        server = loop.run_until_complete(asyncio.start_server(answer, address, 0))
        urls.append(f"http://{address}:{server.sockets[0].getsockname()[1]}/{number}")
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return urls


def count_polled(database: sqlite3.Connection) -> tuple[int, int]:
    query = "SELECT count(last_success_at), sum(failures > 0 AND last_success_at IS NULL) FROM scraper_source"
    working, failing = database.execute(query).fetchone()
    return working, failing


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder), DATABASE_URL="")
        opml = Path(folder, "sources.opml")
        opml.write_bytes(write_opml(Subscription(url) for url in start_sites(count)))
        program.output("import_opml", opml, "--no-full-text")
        started = time.monotonic()
        with program.serving() as server, closing(sqlite3.connect(Path(folder, "organizer.sqlite3"), 20)) as database:
            seconds_until(lambda: sum(count_polled(database)) == count, pause=0.25)
            seconds = time.monotonic() - started
            working, failing = count_polled(database)
            stories = database.execute("SELECT count(*) FROM scraper_story").fetchone()[0]
            print(f"{working} feeds read and {failing} failed in {seconds:.1f} s, with {stories} stories stored")
            print(f"CPU, with start-up and the clustering done meanwhile: {server.cpu_seconds():.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
