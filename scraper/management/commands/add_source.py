from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from scraper.models import Source
from scraper.parsing.typed_addresses import tidy_address
from scraper.sources.addresses import find_source
from scraper.sources.editing import add_again, add_source
from scraper.sources.states import explain_waits


class Command(BaseCommand):
    help = "Register a feed, news sitemap or news site. Nothing is fetched until `serve` or `scrape` runs."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url")
        parser.add_argument("--name", default="", help="by default, the title that the source gives itself")
        parser.add_argument("--category", default="")
        parser.add_argument("--language", default="", help="a code such as en; by default, what the source states")
        parser.add_argument(
            "--no-full-text", action="store_true", help="fetch nothing but this address and its host's robots.txt"
        )

    def handle(self, *, url: str, name: str, category: str, language: str, no_full_text: bool, **_: Any) -> None:
        try:
            source = find_source(tidy_address(url))
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        if source:
            self.stdout.write(add_again(source))
        else:
            source = add_source(url, name=name, category=category, language=language, full_text=not no_full_text)
            self.stdout.write(f"Added {source}")
        stored = Source.objects.filter(pk=source.pk)
        if no_full_text and stored.filter(full_text=True).update(full_text=False):
            self.stdout.write("Its articles will no longer be fetched.")
        if waits := explain_waits(stored):
            self.stdout.write(waits)
