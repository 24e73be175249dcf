"""Brings the database up to this version's tables, after a backup."""

import sys

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from organizer.operations.backups.saving import backups_folder, save_backup
from organizer.operations.schema import migrate, migration_lock
from organizer.operations.versions import has_tables, needs_migrating


def migrate_if_needed() -> None:
    with migration_lock():
        if not needs_migrating():
            return
        if connection.vendor == "sqlite" and has_tables():
            # Named by the version, so that an upgrade that fails at every start does not fill the disk.
            path = backups_folder() / f"before-upgrade-{MigrationRecorder(connection).migration_qs.count()}.zip"
            print(f"Upgrading the database, after a backup to {path}", file=sys.stderr, flush=True)
            save_backup(path)
        migrate()
