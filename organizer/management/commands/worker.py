from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from organizer.celery import QUEUES
from organizer.operations.serving.scaled_out import add_alive_file_option, prepare_process
from organizer.operations.serving.worker import run_worker


class Command(BaseCommand):
    help = "Run a Celery worker on REDIS_URL: any number that fetch, and one that clusters."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=QUEUES)
        add_alive_file_option(parser)

    def handle(self, *args: Any, queue: str, alive_file: Path | None, **options: Any) -> None:
        prepare_process(alive_file)
        run_worker([queue])
