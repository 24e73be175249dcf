"""Transactions and locks that keep the scraper's threads and processes from writing over each other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from django.db import connection, transaction

ADVISORY_LOCK = 0x5C4A9E4
_process_lock = threading.RLock()


class LockScope(Enum):
    """Which of the scraper's other transactions must wait. Each value is the SQL that takes PostgreSQL's locks."""

    ALL = f"pg_advisory_xact_lock({ADVISORY_LOCK})"
    # Only one worker claims a job at a time, but SHARED transactions can run meanwhile.
    CLAIMS = f"pg_advisory_xact_lock_shared({ADVISORY_LOCK}), pg_advisory_xact_lock({ADVISORY_LOCK + 1})"
    # For writes to rows that a lease has reserved. It conflicts only with ALL.
    SHARED = f"pg_advisory_xact_lock_shared({ADVISORY_LOCK})"


@contextmanager
def writing(scope: LockScope = LockScope.ALL) -> Iterator[None]:
    """A short transaction. By default, no other part of the scraper writes during it, in any process.

    SQLite allows only one writer anyway, but makes the others sleep and retry. Waiting on a thread lock is faster.
    """
    with _process_lock, transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT {scope.value}")
        yield


@contextmanager
def cpu_bound() -> Iterator[None]:
    """Keeps heavy computation from running while another thread of this process is in `writing`.

    That thread would wait for the GIL after every query, and hold the database's lock longer against other processes.
    """
    with _process_lock:
        yield


def tune_for_import() -> None:
    """Speeds up this SQLite connection for a bulk import.

    The cache is normally small because each server thread has its own. Freed pages are normally overwritten to
    erase deleted data, which an import has no need of.
    """
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for pragma in ("cache_size=-48000", "secure_delete=FAST"):
                cursor.execute(f"PRAGMA {pragma}")
