from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from organizer.config.environment import positive_integer
from organizer.operations.retention import count_expired, cutoff_for, purge
from scraper.models import Tombstone


class Command(BaseCommand):
    help = "Remove old events now, sparing whatever is starred, filed, pinned, tracked or corrected."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--days",
            type=positive_integer,
            default=settings.ORGANIZER_RETENTION_DAYS,
            help="keep events with a story published in this many days (default: ORGANIZER_RETENTION_DAYS)",
        )
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--dry-run", action="store_true", help="only count what would be removed")
        instead.add_argument(
            "--allow-again", action="store_true", help="remove nothing, and let purged stories be imported again"
        )

    def handle(self, *args: Any, days: int | None, dry_run: bool, allow_again: bool, **options: Any) -> None:
        if allow_again:
            self.stdout.write(f"Purged stories that may be imported again: {Tombstone.objects.all().delete()[0]:,}.")
        elif not days:
            raise CommandError("Say how much to keep, with --days or ORGANIZER_RETENTION_DAYS.")
        elif dry_run:
            self.stdout.write(f"Stories that would be removed: {count_expired(cutoff_for(days)):,}.")
        else:
            self.stdout.write(f"Stories removed: {_purge_with_progress(days):,}.")


def _purge_with_progress(days: int) -> int:
    removed = 0
    with tqdm(desc="Removing", unit=" stories", disable=None) as bar:
        for count in purge(cutoff_for(days)):
            removed += count
            bar.update(count)
    return removed
