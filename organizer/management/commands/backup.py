from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from organizer.operations.backups.archive import is_backup
from organizer.operations.backups.saving import backups_folder, dated_name, save_backup
from organizer.operations.backups.summary import describe_holdings
from organizer.operations.upgrading import migrate_if_needed
from organizer.operations.versions import has_tables, needs_migrating


class Command(BaseCommand):
    help = "Save the database and the secret key in one file, and print its path. The service may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help="or a folder; by default, backups/ in the data folder"
        )
        parser.add_argument("--replace", action="store_true", help="overwrite FILE if it is an earlier backup")

    def handle(self, *args: Any, file: str | Path | None, replace: bool, **options: Any) -> None:
        path = Path(file) if file else backups_folder()
        if path.is_dir():
            path /= dated_name("backup", "zip")
        elif str(file).endswith("/"):
            # The folder is not created, since it may be missing because a disk is not mounted.
            raise CommandError(f"There is no folder {file}.")
        _refuse_to_overwrite(path, replace)
        if connection.vendor == "postgresql" and has_tables() and needs_migrating():
            raise CommandError("An older version stored this database. Back it up with that version, or with pg_dump.")
        migrate_if_needed()
        save_backup(path)
        self.stderr.write(f"Backed up ({describe_holdings()}).", style_func=str)
        self.stdout.write(str(path))


def _refuse_to_overwrite(path: Path, replace: bool) -> None:
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    if not path.is_file() or not is_backup(path):
        raise CommandError(f"{path} already exists, and is not a backup. Choose another name.")
    if not replace:
        raise CommandError(f"{path} already exists. Choose another name, or add --replace.")
