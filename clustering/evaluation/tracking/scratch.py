"""An empty archive in a temporary folder, so that trackers are measured on a real database without touching any."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.management import call_command


@contextmanager
def scratch_archive() -> Iterator[Executor]:
    """Whatever is submitted runs in a process of its own, whose database is the new archive."""
    spawn = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory(prefix="event-organizer-") as folder,
        ProcessPoolExecutor(1, spawn, _open_database, (Path(folder, "archive.sqlite3"),)) as process,
    ):
        yield process


def _open_database(path: Path) -> None:
    options = {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"}
    settings.DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}}
    django.setup()
    call_command("migrate", verbosity=0)
