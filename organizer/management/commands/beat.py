from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from organizer.operations.serving.scaled_out import add_alive_file_option, prepare_process
from organizer.operations.serving.web import exit_on_signals
from organizer.operations.serving.worker import run_beat


class Command(BaseCommand):
    help = "Run Celery beat on REDIS_URL. It prompts the workers to look for due work; a second one does no harm."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_alive_file_option(parser)

    def handle(self, *args: Any, alive_file: Path | None, **options: Any) -> None:
        exit_on_signals()
        prepare_process(alive_file)
        run_beat()
