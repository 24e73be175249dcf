"""The child process of `serve`: a Celery worker with beat in a thread. It exits when its standard input closes."""

import logging
import os
import sys
import threading
import time
from pathlib import Path

import django
from celery.worker import state

from organizer.celery import QUEUES, app
from organizer.operations.serving.worker import run_beat, run_worker

logger = logging.getLogger(__name__)

SECONDS_TO_FINISH_TASKS = 3


def main() -> None:
    # `serve` has run Django's checks, and they would load every page's code here too.
    os.environ["CELERY_SKIP_CHECKS"] = "true"
    django.setup()
    threading.Thread(target=_exit_with_parent, args=[_take_standard_input()], daemon=True).start()
    app.loader.import_default_modules()
    threading.Thread(target=_exit_with_beat, name="beat", daemon=True).start()
    run_worker(QUEUES)


def _exit_with_beat() -> None:
    try:
        run_beat()
    except Exception:
        # Without beat the worker would idle for ever, and `serve` restarts only a child that ends.
        logger.exception("Beat failed")
        os._exit(1)


def _take_standard_input() -> int:
    """Move the pipe to another descriptor.

    On Windows, loading a library such as NumPy waits for any thread that is reading the standard input.
    """
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _exit_with_parent(pipe: int) -> None:
    # The pipe closes however the parent ends, even by SIGKILL.
    while os.read(pipe, 1):
        pass
    # The public way to stop, SIGTERM, would print a line of Celery's at every exit.
    state.should_stop = 0  # type: ignore[assignment]  # the exit status
    time.sleep(SECONDS_TO_FINISH_TASKS)
    # Unfinished work is safe to abandon: its lease runs out and it is taken up again.
    os._exit(0)


if __name__ == "__main__":
    main()
