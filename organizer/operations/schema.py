"""Running the migrations, one process at a time."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from organizer.config.server_urls import APPLICATION_NAME

ADVISORY_LOCK = 0x5C4E3B
_SECONDS_BETWEEN_TRIES = 0.2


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
    # Behind a pooler, only a transaction keeps its connection to the server. So the lock belongs to a transaction,
    # which has a connection of its own because migrations commit as they go.
    with closing(connection.copy()) as holder:
        holder.settings_dict["OPTIONS"]["application_name"] = f"{APPLICATION_NAME} lock"
        holder.set_autocommit(False)
        with holder.cursor() as cursor:
            # Those who wait take up none of a pooler's connections, which the one that migrates may need.
            while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [ADVISORY_LOCK]).fetchone()[0]:
                holder.rollback()
                time.sleep(_SECONDS_BETWEEN_TRIES)
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
