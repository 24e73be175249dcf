"""What `worker` and `beat` do before they start."""

from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from organizer.operations import heartbeat
from organizer.operations.upgrading import migrate_if_needed


def add_alive_file_option(parser: ArgumentParser) -> None:
    parser.add_argument("--alive-file", type=Path, metavar="FILE", help="touched at each heartbeat, for a health check")


def prepare_process(alive_file: Path | None) -> None:
    if not settings.REDIS_URL:
        raise ImproperlyConfigured(
            "REDIS_URL: separate workers need Redis. Without it, `serve` does their work by itself."
        )
    migrate_if_needed()
    heartbeat.heartbeat_writer.alive_file = alive_file
