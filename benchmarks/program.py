"""The real program in its own processes and data folder, as a benchmark drives it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Server:
    origin: str
    process: Any

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in _with_children(self.process)))

    def megabytes(self) -> float:
        return _megabytes(self.process)


class Program:
    """Default settings, except that loopback may be fetched. Only DATABASE_URL is taken from the caller's shell."""

    def __init__(self, data_dir: Path, **variables: str) -> None:
        self.data_dir = data_dir
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORGANIZER_", "REDIS_"))}
        own = {"ORGANIZER_DATA_DIR": str(data_dir), "ORGANIZER_ALLOW_NETWORKS": "127.0.0.0/8"}
        self.environment = inherited | own | variables

    def output(self, *arguments: str | Path) -> str:
        return subprocess.check_output([*MANAGE, *arguments], env=self.environment, text=True)

    def run_python(self, code: str) -> str:
        return self.output("shell", "--no-imports", "--command", code)

    def cost(self, *arguments: str | Path, stdout: IO[bytes] | int = subprocess.DEVNULL) -> Cost:
        """Runs a command to its end, watching the memory of all its processes."""
        started, peak = time.monotonic(), 0.0
        process = psutil.Popen([*MANAGE, *arguments], env=self.environment, stdout=stdout)
        while process.poll() is None:
            peak = max(peak, _megabytes(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
        if process.returncode:
            sys.exit(f"{arguments[0]} failed.")
        return Cost(time.monotonic() - started, peak)

    @contextmanager
    def running(self, *arguments: str) -> Iterator[Any]:
        process = psutil.Popen([*MANAGE, *arguments], env=self.environment, stdout=subprocess.PIPE, text=True)
        try:
            yield process
        finally:
            process.terminate()
            process.wait()

    @contextmanager
    def serving(self) -> Iterator[Server]:
        with self.running("serve", "--port", "0") as process:
            origin = re.search(r"http://[^/]+", process.stdout.readline())
            if not origin:
                sys.exit("serve did not start.")
            yield Server(origin[0], process)


def seconds_until(condition: Callable[[], object], pause: float = 0.1) -> float:
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > TIMEOUT_SECONDS:
            sys.exit(f"Gave up waiting after {TIMEOUT_SECONDS} s.")
        time.sleep(pause)
    return time.monotonic() - started


def _with_children(process: Any) -> list[Any]:
    return [process, *process.children(recursive=True)]


def _megabytes(process: Any) -> float:
    try:
        return float(sum(member.memory_info().rss for member in _with_children(process)) / 2**20)
    except psutil.NoSuchProcess:
        return 0.0
