import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from django.db import connection, transaction

ADVISORY_LOCK = 0x5C4A9E4
_process_lock = threading.RLock()


class LockScope(Enum):
    """Which of the scraper's other transactions must wait, as the locks that say so to PostgreSQL."""

    ALL = f"pg_advisory_xact_lock({ADVISORY_LOCK})"
    CLAIMS = f"pg_advisory_xact_lock_shared({ADVISORY_LOCK}), pg_advisory_xact_lock({ADVISORY_LOCK + 1})"
    # For rows that a lease has reserved. It still waits for those that exclude all.
    SHARED = f"pg_advisory_xact_lock_shared({ADVISORY_LOCK})"


@contextmanager
def writing(scope: LockScope = LockScope.ALL) -> Iterator[None]:
    """A short transaction beside which, by default, no other part of the scraper writes in any process.

    SQLite has one writer anyway, but lets the others poll for their turn; threads queue here instead.
    """
    with _process_lock, transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT {scope.value}")
        yield


@contextmanager
def cpu_bound() -> Iterator[None]:
    """Work that would fight a writer for Python's lock at each query, while other processes wait for that writer."""
    with _process_lock:
        yield


def tune_for_import() -> None:
    """The usual cache is small, since each of a server's threads has its own. An import frees no page worth wiping."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for pragma in ("cache_size=-48000", "secure_delete=FAST"):
                cursor.execute(f"PRAGMA {pragma}")
