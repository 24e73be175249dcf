"""Fifty users who each open a page a second, while stories arrive."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import requests

from benchmarks.program import Program
from benchmarks.scale.pages import reading_paths
from benchmarks.scale.report import report, spread
from benchmarks.scale.visitor import Visitor, new_visitors
from demo.outlets import Outlets
from demo.stories import load_stories

USERS = 50
STORIES_A_WAVE = 5
SECONDS_BETWEEN_WAVES = 10


def run(program: Program, seconds: int) -> None:
    news = [replace(story, wave=1 + place // STORIES_A_WAVE) for place, story in enumerate(load_stories())]
    with program.serving() as server, Outlets(news) as outlets:
        publisher, *visitors = new_visitors(program, server, USERS + 1)
        paths = [reading_paths(visitor) for visitor in visitors]
        end, cpu_before = time.monotonic() + seconds, server.cpu_seconds()
        threading.Thread(target=_publish, args=[publisher, outlets, end], daemon=True).start()
        with ThreadPoolExecutor(USERS) as pool:
            results = [result for visit in pool.map(partial(_browse, end), visitors, paths) for result in visit]
        cores = (server.cpu_seconds() - cpu_before) / seconds
    answered = [result for result in results if result is not None]
    errors = len(results) - len(answered)
    rate = f"{len(answered) / seconds:.0f} pages/s, {errors} errors, {cores:.2f} cores"
    report(f"{USERS} users for {seconds} s", f"{spread(answered)}, {rate}")


def _publish(publisher: Visitor, outlets: Outlets, end: float) -> None:
    ids = [publisher.call("sources", url=feed.url)["id"] for feed in outlets.feeds]
    while time.monotonic() < end - SECONDS_BETWEEN_WAVES and outlets.release_wave():
        for source_id in ids:
            publisher.call(f"sources/{source_id}/fetch")
        time.sleep(SECONDS_BETWEEN_WAVES)


def _browse(end: float, visitor: Visitor, paths: dict[str, list[str]]) -> list[float | None]:
    """The seconds that each page took, or None for an error. After a late page, the next is opened at once."""
    choices = random.Random(visitor.number)
    results: list[float | None] = []
    due = time.monotonic() + choices.random()
    while max(due, time.monotonic()) < end:
        time.sleep(max(due - time.monotonic(), 0))
        try:
            results.append(visitor.time(choices.choice(choices.choice(list(paths.values())))))
        except requests.RequestException:
            results.append(None)
        due += 1
    return results
