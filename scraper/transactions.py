import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

ADVISORY_LOCK = 0x5C4A9E4
_one_thread = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    """A short transaction beside which no other part of the scraper writes, in any process.

    SQLite has one writer anyway, but lets the others poll for their turn; threads queue here instead.
    """
    with _one_thread, transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield


def tune_for_import() -> None:
    """The usual cache is small, since each of a server's threads has its own. An import frees no page worth wiping."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for pragma in ("cache_size=-48000", "secure_delete=FAST"):
                cursor.execute(f"PRAGMA {pragma}")
