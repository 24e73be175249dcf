"""Notices a periodic task of this process that keeps failing, or does not end. Its process still looks alive."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from organizer.config.logs import without_secrets

LONGEST_RUN_SECONDS = 180
LONGEST_FAILURE_SECONDS = 20


@dataclass
class _Runs:
    job: str
    began: list[float] = field(default_factory=list)  # of each run that has not ended
    failing_since: float | None = None
    is_failing: bool = False
    error: str = ""


class TaskMonitor:
    def __init__(self) -> None:
        self._tasks: dict[str, _Runs] = {}
        self._lock = threading.Lock()

    @contextmanager
    def watching(self, task: str, job: str) -> Iterator[None]:
        began = time.monotonic()
        with self._lock:
            runs = self._tasks.setdefault(task, _Runs(job))
            # A run that begins during another may return at once, only because that one has the work.
            proves_recovery = not runs.began
            runs.began.append(began)
        try:
            yield
        except Exception as error:
            with self._lock:
                runs.failing_since = runs.failing_since or began
                runs.is_failing = time.monotonic() - runs.failing_since >= LONGEST_FAILURE_SECONDS
                runs.error = _describe(error)
            raise
        else:
            if proves_recovery:
                with self._lock:
                    runs.failing_since, runs.is_failing = None, False
        finally:
            with self._lock:
                runs.began.remove(began)

    def problem(self, job: str) -> str:
        """A sentence for administrators, or nothing if all is well."""
        with self._lock:
            for task, runs in self._tasks.items():
                name = task.rpartition(".")[2]
                if runs.job == job and runs.is_failing:
                    return f"Its task {name} keeps failing. {runs.error}"
                if runs.job == job and runs.began and time.monotonic() - runs.began[0] > LONGEST_RUN_SECONDS:
                    return f"Its task {name} has been running for over {LONGEST_RUN_SECONDS // 60} minutes."
        return ""


def _describe(error: Exception) -> str:
    """One short line, which any database can store."""
    line = without_secrets(" ".join(f"{type(error).__name__}: {error}".split()))
    return "".join(filter(str.isprintable, line))[:300]


task_monitor = TaskMonitor()
