"""Each background process says every few seconds that it is alive, and when it last received a task."""

import os
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.db import Error, connection
from django.db.models import Case, Q, Value, When
from django.utils import timezone

from organizer.models import Heartbeat
from organizer.operations.outages import report_outage
from organizer.operations.stuck_tasks import task_monitor

SECONDS_BETWEEN_BEATS = 5
# Long enough to outlast a wait for SQLite's lock.
LONGEST_SILENCE = timedelta(seconds=30)
FORGOTTEN_AFTER = timedelta(minutes=10)


def process_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def forget_process(pid: int) -> None:
    """For a process that has ended. If the database is unreachable, the process shows as silent and expires later."""
    with suppress(Error):
        Heartbeat.objects.filter(process=process_name(pid)).delete()


def is_work_being_done() -> bool:
    """A task reaches a worker only if beat, the broker and that worker all run. It must also get done."""
    prompted = Heartbeat.objects.filter(prompted_at__gt=timezone.now() - LONGEST_SILENCE)
    problems = list(prompted.values_list("job", "problem"))
    is_stuck = any(problem for _, problem in problems)
    return not is_stuck and {Heartbeat.Job.FETCH, Heartbeat.Job.CLUSTERING} <= {job for job, _ in problems}


def is_any_heartbeat_late() -> bool:
    on_time = Heartbeat.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=2 * SECONDS_BETWEEN_BEATS))
    return set(on_time.values_list("job", flat=True)) != set(Heartbeat.Job)


class HeartbeatWriter:
    """The thread that keeps this process's Heartbeat rows current."""

    def __init__(self) -> None:
        self.alive_file: Path | None = None
        self._jobs: set[str] = set()
        self._prompted_at: datetime | None = None
        self._wake = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="heartbeat", daemon=True)
        self._starting = threading.Lock()

    def start(self, jobs: Iterable[str]) -> None:
        """Inside `serve`, beat and the worker share a process, and each calls this."""
        with self._starting:
            self._jobs = self._jobs.union(jobs)
            self._wake.set()
            if not self._thread.ident:
                self._thread.start()

    def record_task_received(self) -> None:
        earlier, self._prompted_at = self._prompted_at, timezone.now()
        if not earlier:
            self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                self._record()
            except (Error, OSError) as error:
                report_outage(error)
                connection.close()
            self._wake.wait(SECONDS_BETWEEN_BEATS)
        forget_process(os.getpid())

    def _record(self) -> None:
        now, name = timezone.now(), process_name(os.getpid())
        own = Heartbeat.objects.filter(process=name)
        problems = {job: task_monitor.problem(job) for job in self._jobs}
        problem = Case(*(When(job=job, then=Value(text)) for job, text in problems.items()), default=Value(""))
        if own.update(seen_at=now, prompted_at=self._prompted_at, problem=problem) < len(problems):
            Heartbeat.objects.filter(Q(process=name) | Q(seen_at__lt=now - FORGOTTEN_AFTER)).delete()
            Heartbeat.objects.bulk_create(
                Heartbeat(process=name, job=job, seen_at=now, prompted_at=self._prompted_at, problem=text)
                for job, text in problems.items()
            )
        if self.alive_file and not any(problems.values()):
            self.alive_file.touch()


heartbeat_writer = HeartbeatWriter()
