"""Runs the real program in its own processes and data folder."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
NOT_INHERITED = {"DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL"}


def wait_for(condition, seconds=60):
    """The first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        wait_for(lambda: "Ctrl-C stops it" in self.output or process.poll() is not None)
        assert process.poll() is None, self.output
        self.origin = re.search(r"http://[^/]+", self.output)[0]

    @property
    def output(self):
        return self.log.read_text()

    @property
    def setup_link(self):
        return wait_for(lambda: re.search(r"http://\S+/setup/\S+", self.output))[0]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)


class Installation:
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py")):
        self.folder, self.program, self.processes = folder, program, []
        self.data_dir = folder / "data"
        inherited = {name: os.environ[name] for name in os.environ.keys() - NOT_INHERITED}
        self.environment = inherited | {
            "ORGANIZER_DATA_DIR": str(self.data_dir),
            "PYTHONPATH": str(ROOT / "tests/offline"),
        }

    def run(self, *arguments, **variables):
        return subprocess.run(
            [*self.program, *arguments],
            env=self.environment | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def serve(self, *arguments, **variables):
        log = self.folder / f"serve-{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.program, "serve", "--port", "0", *arguments],
                env=self.environment | variables,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        self.processes.append(process)
        return Server(process, log)

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(timeout=30)
