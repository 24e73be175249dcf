"""Restores a backup. It is checked and upgraded in a scratch file, and then takes the database's place in one step."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from clustering.search.index import rebuild_index
from organizer.config.data_folder import put_in_place, write_secret
from organizer.config.server_urls import APPLICATION_NAME
from organizer.operations.backups.archive import Contents, unpack
from organizer.operations.backups.saving import backups_folder, dated_name
from organizer.operations.backups.tables import copy_tables, scratch_database
from organizer.operations.schema import migrate, migration_lock
from organizer.operations.versions import has_tables, needs_migrating
from scraper.models import Source, Story


def restore_backup(path: Path, replace: bool = False) -> None:
    is_occupied = _holds_data()
    if is_occupied and not replace:
        raise CommandError("This installation already has data. To replace all of it with the backup, add --replace.")
    _refuse_while_in_use()
    try:
        with migration_lock(), TemporaryDirectory(dir=settings.DATA_DIR, prefix=".unfinished-restore-") as folder:
            contents = unpack(path, Path(folder))
            _upgrade(contents, path)
            _refuse_while_in_use()
            if connection.vendor == "sqlite":
                _replace_sqlite(contents.database, keep_old=is_occupied)
            else:
                _replace_postgresql(contents.database)
            write_secret(settings.DATA_DIR / "secret_key", contents.secret_key)
    except OSError as error:
        raise CommandError(f"Could not restore {path}: {error.strerror}.") from error


def _holds_data() -> bool:
    """Asked in SQL, since the tables may be those of any version."""
    try:
        tables = {model._meta.db_table for model in (User, Source, Story)} & set(connection.introspection.table_names())
        with connection.cursor() as cursor:
            return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        # A damaged file counts as data, since some of it may be recoverable.
        return True


def _refuse_while_in_use() -> None:
    if _is_sqlite_in_use() if connection.vendor == "sqlite" else _is_postgresql_in_use():
        raise CommandError(
            "Event Organizer is running on this database. Stop `serve`, the workers and any command first."
        )


def _is_sqlite_in_use() -> bool:
    connection.close()
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as alone:
            # This fails if anyone else has the file open. It also folds the write-ahead log into the file.
            alone.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _is_postgresql_in_use() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT FROM pg_stat_activity
               WHERE datname = current_database() AND application_name = %s AND pid <> pg_backend_pid()""",
            [APPLICATION_NAME],
        )
        return cursor.fetchone() is not None


def _upgrade(contents: Contents, path: Path) -> None:
    needs_index = connection.vendor == "sqlite" and not contents.has_search_index
    try:
        with scratch_database(contents.database):
            if not has_tables():
                raise CommandError(f"{path} holds no database. Nothing was changed.")
            if needs_migrating():
                migrate()
            if needs_index:
                rebuild_index()
    except DatabaseError as error:
        raise CommandError(f"Could not open the database in {path}: {error}. Nothing was changed.") from error


def _replace_sqlite(restored: Path, keep_old: bool) -> None:
    database = Path(connection.settings_dict["NAME"])
    if restored.stat().st_dev != database.parent.stat().st_dev:
        restored = Path(shutil.move(restored, f"{database}.restored"))
    kept = backups_folder() / dated_name("replaced", "sqlite3") if keep_old else None
    # A log left by the old database would be played into the new one.
    for ending in ("-wal", "-shm", "-journal"):
        if kept and Path(f"{database}{ending}").exists():
            shutil.move(f"{database}{ending}", f"{kept}{ending}")
        Path(f"{database}{ending}").unlink(missing_ok=True)
    if kept:
        shutil.move(database, kept)
    put_in_place(restored, database)


@transaction.atomic
def _replace_postgresql(restored: Path) -> None:
    # The tables are made afresh, as those there may be an older or a newer version's.
    prefixes = ("django_", "search_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        migrate()
        # A table cannot be emptied while checks on its rows are outstanding.
        connection.check_constraints()
        with scratch_database(restored, "backup") as source:
            copy_tables(source, connection)
        cursor.execute("ANALYZE")
        rebuild_index()
        cursor.execute("ANALYZE search_entry, search_terms")
