"""Keeps the background worker running in a child process, where it cannot slow the pages down."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from organizer.operations.heartbeat import forget_process

logger = logging.getLogger(__name__)

LONGEST_RESTART_PAUSE = 30
SECONDS_TO_STOP = 6


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stopping], name="supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _supervise(stopping: threading.Event) -> None:
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        status = _run_worker(stopping)
        if not stopping.is_set():
            failed_at_once = time.monotonic() - started < LONGEST_RESTART_PAUSE
            pause = min(pause * 2, LONGEST_RESTART_PAUSE) if failed_at_once else 1
            logger.warning("The background worker ended with status %s. Restarting it in %.0f s.", status, pause)
            stopping.wait(pause)


def _run_worker(stopping: threading.Event) -> int:
    worker = subprocess.Popen(
        [sys.executable, "-m", "organizer.operations.serving.child"],
        stdin=subprocess.PIPE,
        # `-m` looks in the working directory first: make that this very copy of the code.
        cwd=settings.PACKAGE_DIR.parent,
        env={**os.environ, "ORGANIZER_DATA_DIR": str(settings.DATA_DIR)},
        # Ctrl-C then reaches the parent alone, which stops the worker in good order.
        start_new_session=True,
    )
    while worker.poll() is None and not stopping.wait(0.5):
        pass
    try:
        worker.communicate(timeout=SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        worker.kill()
    forget_process(worker.pid)
    connection.close()
    return worker.wait()
