"""Brings the database up to this version's tables, after a backup, and to its terms."""

import sys

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from clustering.writer.stored_format import adopt_format, is_outdated
from organizer.operations.backups.saving import backups_folder, save_backup
from organizer.operations.database_checks import check_database
from organizer.operations.schema import migrate, migration_lock
from organizer.operations.versions import has_tables, needs_migrating


def migrate_if_needed() -> None:
    check_database()
    if not needs_migrating() and not is_outdated():
        return
    with migration_lock():
        if needs_migrating():
            _back_up_sqlite()
            migrate()
        # The writer would do this too, but only once a story arrives, and until then searches would miss.
        if is_outdated():
            print(
                "Rebuilding the search index, since this version reads words differently.", file=sys.stderr, flush=True
            )
            adopt_format()


def _back_up_sqlite() -> None:
    if connection.vendor == "sqlite" and has_tables():
        # Named by the version, so that an upgrade that fails at every start does not fill the disk.
        path = backups_folder() / f"before-upgrade-{MigrationRecorder(connection).migration_qs.count()}.zip"
        print(f"Upgrading the database, after a backup to {path}", file=sys.stderr, flush=True)
        save_backup(path)
