"""Makes a backup from one snapshot of the database, which holds up no reader and no writer."""

from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from organizer.config.data_folder import read_or_create_secret
from organizer.operations.backups.archive import DATABASE, Contents, pack
from organizer.operations.backups.drafts import draft_folder
from organizer.operations.backups.tables import copy_tables, scratch_database
from organizer.operations.schema import migrate


def dated_name(purpose: str, extension: str) -> str:
    return f"{purpose}-{timezone.now():%Y%m%d-%H%M%S}.{extension}"


def backups_folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def save_backup(path: Path) -> None:
    """The file appears only once it is whole."""
    try:
        with draft_folder(path.parent, "backup") as folder:
            copy = folder / DATABASE
            if connection.vendor == "sqlite":
                copy_sqlite(copy)
            else:
                _copy_postgresql(copy)
            secret_key = read_or_create_secret(settings.DATA_DIR / "secret_key")
            pack(Contents(copy, secret_key, has_search_index=connection.vendor == "sqlite"), path)
    except (OSError, OperationalError) as error:
        raise CommandError(f"Could not write the backup {path}: {getattr(error, 'strerror', error)}.") from error


def copy_sqlite(copy: Path) -> None:
    # This uses no model, so it also copies an older version's tables. Deleted rows do not reach the copy.
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(copy)])


def _copy_postgresql(copy: Path) -> None:
    with scratch_database(copy):
        migrate()
    with (
        scratch_database(copy, "backup") as target,
        target.constraint_checks_disabled(),
        transaction.atomic(target.alias),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        copy_tables(connection, target)
