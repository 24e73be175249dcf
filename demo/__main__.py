"""Runs the real product on invented news, in a data folder that is thrown away. Arguments go to `serve`."""

import os
import sys
import tempfile
import threading

import django
from django.core.management import execute_from_command_line

from demo.outlets import Outlets
from demo.stories import load_stories


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="event-organizer-demo-") as folder, Outlets(load_stories()) as outlets:
        # The invented news must never reach a real installation that this shell is set up for.
        for name in [name for name in os.environ if name.startswith(("ORGANIZER_", "DATABASE_URL", "REDIS_URL"))]:
            del os.environ[name]
        os.environ.update(
            DJANGO_SETTINGS_MODULE="organizer.settings",
            ORGANIZER_DATA_DIR=folder,
            ORGANIZER_ALLOW_NETWORKS="127.0.0.0/8",
            ORGANIZER_HOST_DELAY="0",
        )
        django.setup()
        from demo import scenario

        user = scenario.set_up(outlets)
        threading.Thread(target=scenario.release_waves, args=[outlets, user], daemon=True).start()
        execute_from_command_line(["demo", "serve", *sys.argv[1:]])


if __name__ == "__main__":
    main()
