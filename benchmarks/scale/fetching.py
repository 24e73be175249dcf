"""A round of polling by `serve`, and how fetching articles scales from one Celery worker to two."""

import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.program import Program, seconds_until
from benchmarks.scale.report import report
from benchmarks.scale.sites import ITEMS_PER_FEED, start_sites
from scraper.parsing.opml import Subscription, write_opml

POLLED_FEEDS = 1000
SITES_WITH_ARTICLES = 200


def run_polling(work: Path) -> None:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        program = Program(Path(folder), DATABASE_URL="")
        _add_sources(program, start_sites(POLLED_FEEDS), "--no-full-text")
        started = time.monotonic()
        with program.serving(), closing(sqlite3.connect(Path(folder, "organizer.sqlite3"), timeout=20)) as database:
            count = partial(_count, database)
            seconds_until(
                lambda: not count("scraper_source WHERE last_success_at IS NULL AND failures = 0"), pause=0.25
            )
            seconds = time.monotonic() - started
            failed, stories = count("scraper_source WHERE last_success_at IS NULL"), count("scraper_story")
            report(f"polling {POLLED_FEEDS:,} feeds", f"{seconds:.1f} s, {failed} failed, {stories:,} stories")


def run_workers(work: Path, articles: Path) -> None:
    from tests.services.servers import PostgreSQL, Redis, running

    urls = start_sites(SITES_WITH_ARTICLES, [path.read_bytes() for path in sorted(articles.glob("*.html.gz"))])
    for workers in (1, 2):
        with (
            tempfile.TemporaryDirectory(dir=work) as folder,
            running(PostgreSQL) as postgresql,
            running(Redis) as redis,
        ):
            program = Program(Path(folder), DATABASE_URL=postgresql.create_database(), REDIS_URL=redis.url)
            _add_sources(program, urls)
            seconds = _seconds_to_fetch_all(program, workers)
            report(f"{workers} fetch worker(s)", f"{len(urls) * ITEMS_PER_FEED / seconds:.0f} articles/s")


def _seconds_to_fetch_all(program: Program, workers: int) -> float:
    with ExitStack() as stack:
        count = partial(
            _count, stack.enter_context(psycopg.connect(program.environment["DATABASE_URL"], autocommit=True))
        )
        for command in (["beat"], *[["worker", "fetch"]] * workers):
            stack.enter_context(program.running(*command))
        seconds_until(lambda: count("scraper_story"))
        return seconds_until(
            lambda: (
                not count("scraper_source WHERE last_success_at IS NULL")
                and not count("scraper_articlejob WHERE attempts = 0")
            ),
            pause=0.25,
        )


def _add_sources(program: Program, urls: list[str], *options: str) -> None:
    opml = program.data_dir / "sources.opml"
    opml.write_bytes(write_opml(map(Subscription, urls)))
    program.output("import_opml", opml, *options)


def _count(database: Any, rows: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])
