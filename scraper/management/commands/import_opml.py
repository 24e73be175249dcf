from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from scraper.parsing.items import ReadError
from scraper.parsing.opml import MAX_BYTES
from scraper.sources.subscriptions import import_opml


class Command(BaseCommand):
    help = "Register the sources of an OPML file, with its folders as categories."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--no-full-text", action="store_true", help="fetch only the feeds, never their articles")

    def handle(self, *, file: Path, no_full_text: bool, **_: Any) -> None:
        try:
            with file.open("rb") as opened:
                result = import_opml(opened.read(MAX_BYTES + 1), full_text=not no_full_text)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except ReadError as error:
            raise CommandError(f"{file}: {error}") from error
        self.stdout.write(str(result))
        if result.problems:
            raise CommandError("\n".join([f"{file}: these entries were left out.", *result.problems]))
