"""Restores a backup. It is checked and upgraded in a scratch file, and then takes the database's place in one step."""

import shutil
import sqlite3
import time
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import DatabaseError, InternalError, connection, transaction

from clustering.search.index import TABLES as SEARCH_TABLES
from clustering.search.index import rebuild_index
from organizer.config.data_folder import put_in_place, write_secret
from organizer.config.server_urls import APPLICATION_NAME
from organizer.operations.backups.archive import Contents, unpack
from organizer.operations.backups.drafts import draft_folder
from organizer.operations.backups.ownership import other_sqlite_tables, own_tables
from organizer.operations.backups.saving import backups_folder, copy_sqlite, dated_name
from organizer.operations.backups.tables import copy_tables, scratch_database
from organizer.operations.database_checks import check_database
from organizer.operations.schema import migrate, migration_lock
from organizer.operations.versions import has_tables, needs_migrating
from scraper.database.raw_sql import run_sql
from scraper.models import Source, Story

# A worker asks the database for work every second.
SECONDS_WATCHED_BEHIND_A_POOLER = 2


def restore_backup(path: Path, replace: bool = False) -> None:
    check_database()
    is_occupied = _holds_data()
    replaces_file = connection.vendor == "sqlite" and not _is_sqlite_shared()
    if not replaces_file:
        own_tables()
    if is_occupied and not replace:
        raise CommandError("This installation already has data. To replace all of it with the backup, add --replace.")
    _refuse_while_in_use()
    try:
        with migration_lock(), draft_folder(settings.DATA_DIR, "restore") as folder:
            contents = unpack(path, folder)
            _upgrade(contents, path, needs_index=replaces_file and not contents.has_search_index)
            _refuse_while_in_use()
            kept = None
            if is_occupied and connection.vendor == "sqlite":
                kept = backups_folder() / dated_name("replaced", "sqlite3")
            if replaces_file:
                _replace_file(contents.database, kept)
            else:
                _replace_tables(contents.database, kept)
            write_secret(settings.DATA_DIR / "secret_key", contents.secret_key)
    except OSError as error:
        raise CommandError(f"Could not restore {path}: {error.strerror}.") from error


def _is_sqlite_shared() -> bool:
    try:
        return bool(other_sqlite_tables())
    except DatabaseError:
        # A damaged file is replaced whole, and kept.
        return False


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


@transaction.atomic
def _is_postgresql_in_use() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        # A pooler gives its clients an id of its own. It keeps their connections open after they have left, so behind
        # one only those count that are used while this waits.
        is_pooled = cursor.fetchone()[0] != connection.connection.info.backend_pid
        if is_pooled:
            time.sleep(SECONDS_WATCHED_BEHIND_A_POOLER)
        cursor.execute(
            """SELECT FROM pg_stat_activity
               WHERE datname = current_database() AND application_name = %s AND pid <> pg_backend_pid()
                   AND (NOT %s OR state <> 'idle' OR state_change > now())""",
            [APPLICATION_NAME, is_pooled],
        )
        return cursor.fetchone() is not None


def _upgrade(contents: Contents, path: Path, needs_index: bool) -> None:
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


def _replace_file(restored: Path, kept: Path | None) -> None:
    database = Path(connection.settings_dict["NAME"])
    if restored.stat().st_dev != database.parent.stat().st_dev:
        restored = Path(shutil.move(restored, f"{database}.restored"))
    # A log left by the old database would be played into the new one.
    for ending in ("-wal", "-shm", "-journal"):
        if kept and Path(f"{database}{ending}").exists():
            shutil.move(f"{database}{ending}", f"{kept}{ending}")
        Path(f"{database}{ending}").unlink(missing_ok=True)
    if kept:
        shutil.move(database, kept)
    put_in_place(restored, database)


def _replace_tables(restored: Path, kept: Path | None) -> None:
    if kept:
        kept.touch(mode=0o600)
        copy_sqlite(kept)
    with connection.constraint_checks_disabled(), transaction.atomic():
        # The tables are made afresh, as those there may be an older or a newer version's.
        _drop_tables(own_tables())
        migrate()
        # A table cannot be emptied while checks on its rows are outstanding.
        connection.check_constraints()
        with scratch_database(restored, "backup") as source:
            copy_tables(source, connection)
        _analyse(own_tables())
        rebuild_index()
        _analyse(SEARCH_TABLES)


def _drop_tables(tables: Collection[str]) -> None:
    names = [connection.ops.quote_name(table) for table in sorted(tables)]
    # PostgreSQL drops tables that refer to each other only together. CASCADE would take others' views along.
    groups = [", ".join(names)] if names and connection.vendor == "postgresql" else names
    try:
        for group in groups:
            run_sql(f"DROP TABLE {group}")
    except InternalError as error:
        cause = str(error).partition("\nHINT")[0]
        raise CommandError(f"Could not replace the tables, and nothing was changed: {cause}") from error


def _analyse(tables: Collection[str]) -> None:
    if connection.vendor == "postgresql":
        run_sql(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
