"""`serve` on the archive: its restart, the delay from fetching a story to showing it, and what it costs when idle."""

import secrets
import time
from datetime import timedelta

from benchmarks.program import Program, seconds_until
from benchmarks.scale.report import report, spread
from benchmarks.scale.visitor import Visitor, new_visitors
from demo.outlets import Outlets
from demo.stories import DemoStory, Outlet

STORIES = 6
IDLE_SECONDS = 20


def run(program: Program) -> None:
    words = [f"x{secrets.token_hex(5)}" for _ in range(STORIES)]
    stories = [
        DemoStory(word, Outlet(f"Site {word}"), f"Ferry {word} launched", f"The {word} sailed.", age=timedelta())
        for word in words
    ]
    with program.serving() as server:
        [visitor] = new_visitors(program, server, 1)
    with Outlets(stories) as outlets:
        program.output("add_source", outlets.feeds[0].url, "--no-full-text")
        started = time.monotonic()
        with program.serving() as server:
            visitor.origin = server.origin
            _seconds_until_shown(visitor, words[0])
            report("restart until a new story shows", f"{time.monotonic() - started:.1f} s")

            delays = []
            for word, feed in zip(words[1:], outlets.feeds[1:], strict=True):
                program.output("add_source", feed.url, "--no-full-text")
                seconds_until(lambda word=word: word in visitor.get("/admin/scraper/story/").text)  # type: ignore[misc]
                delays.append(_seconds_until_shown(visitor, word))
            report("a fetched story until it shows", spread(delays))

            time.sleep(IDLE_SECONDS / 4)
            before = server.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            share = (server.cpu_seconds() - before) / IDLE_SECONDS
            report("idle serve, all processes", f"{server.megabytes():.0f} MB, {share:.1%} of one core")


def _seconds_until_shown(visitor: Visitor, word: str) -> float:
    return seconds_until(lambda: "<mark>" in visitor.get(f"/search/?q={word}").text)
