from typing import Any

from django.core.management.base import BaseCommand

from scraper.sources.subscriptions import export_opml


class Command(BaseCommand):
    help = "Print all sources as OPML, with a folder for each category."
    requires_migrations_checks = True
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        # Non-ASCII characters are written as XML references, so that the encoding of the output does not matter.
        self.stdout.write(export_opml().decode().encode("ascii", "xmlcharrefreplace").decode())
