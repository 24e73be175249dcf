from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse
from filelock import FileLock, Timeout

from organizer.onboarding.first_run import issue_setup_token
from organizer.operations.backups.drafts import remove_abandoned_drafts
from organizer.operations.serving.supervisor import supervised_worker
from organizer.operations.serving.web import exit_on_signals, listen, local_origin, serve_pages
from organizer.operations.upgrading import migrate_if_needed
from organizer.web.addresses import absolute_url, record_origin


class Command(BaseCommand):
    help = "Serve the pages, and scrape and cluster in the background."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (default: %(default)s)")
        parser.add_argument("--no-worker", action="store_true", help="pages only: Celery runs elsewhere")

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        exit_on_signals()
        with nullcontext() if no_worker else _claim_data_folder(), listen(host, port) as listener:
            for folder in (settings.DATA_DIR, settings.DATA_DIR / "backups"):
                remove_abandoned_drafts(folder)
            migrate_if_needed()
            origin = local_origin(listener)
            record_origin(origin)
            self._announce(origin)
            with nullcontext() if no_worker else supervised_worker():
                serve_pages(listener)

    def _announce(self, origin: str) -> None:
        self.stdout.write(f"Event Organizer is at {origin}/ with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        if token := issue_setup_token():
            path = reverse("setup", args=[token])
            link = absolute_url(path) if settings.ORGANIZER_BASE_URL else origin + path
            self.stdout.write(f"\nCreate the administrator with this one-time link:\n\n    {link}\n\n")
        self.stdout.flush()


def _claim_data_folder() -> AbstractContextManager[object]:
    try:
        return FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(
            f"Another `serve` is already using the data folder {settings.DATA_DIR}. "
            "Stop it, or set ORGANIZER_DATA_DIR to another folder."
        ) from None
