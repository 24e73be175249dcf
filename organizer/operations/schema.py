"""Running the migrations, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

ADVISORY_LOCK = 0x5C4E3A


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    # Django's cached content type ids may come from a database that a restore is about to replace.
    ContentType.objects.clear_cache()


@contextmanager
def migration_lock() -> Iterator[None]:
    """Several processes may meet a new database at the same moment, and with PostgreSQL from several machines."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
