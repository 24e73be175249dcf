from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from organizer.operations.backups.restoring import restore_backup
from organizer.operations.backups.summary import describe_holdings


class Command(BaseCommand):
    help = "Bring back everything in a backup, into SQLite or PostgreSQL. Stop the service first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="replace the data that this installation has")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        restore_backup(file, replace)
        self.stdout.write(f"Restored {file} ({describe_holdings()}).")
