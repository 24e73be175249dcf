"""For what a page writes in passing, and can do without."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

WAIT_MILLISECONDS = 500


@contextmanager
def impatient_transaction() -> Iterator[None]:
    """Raises OperationalError when a lock is not given up soon, where other transactions would go on waiting."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute(f"SET LOCAL lock_timeout = {WAIT_MILLISECONDS}")
                yield
            return
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {WAIT_MILLISECONDS}")
        try:
            with transaction.atomic():
                yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
