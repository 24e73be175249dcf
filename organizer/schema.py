"""Brings the database up to this version's tables."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from organizer.operations.versions import has_tables, needs_migrating

ADVISORY_LOCK = 0x5C4E3A


def migrate_if_needed() -> None:
    with migration_lock():
        if not needs_migrating():
            return
        if connection.vendor == "sqlite" and has_tables():
            from organizer.backups.saving import backups_folder, save_backup

            # Named by the version, so that an upgrade that fails at every start does not fill the disk.
            path = backups_folder() / f"before-upgrade-{MigrationRecorder(connection).migration_qs.count()}.zip"
            print(f"Upgrading the database, after a backup to {path}", file=sys.stderr, flush=True)
            save_backup(path)
        migrate()


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    # The ids that it remembers may be those of a database that is about to be replaced.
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
