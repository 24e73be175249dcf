import json
import os
import sys
from typing import Any

from django.core.management.base import BaseCommand

from clustering.exporting import exported_stories


class Command(BaseCommand):
    help = "Print every story, with its clusters and topic, as JSON Lines."
    requires_migrations_checks = True
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            for story in exported_stories():
                self.stdout.write(json.dumps(story))
            self.stdout.flush()
        except BrokenPipeError:
            # A reader such as `head` has closed the pipe. Redirecting keeps Python's flush at exit from failing too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
