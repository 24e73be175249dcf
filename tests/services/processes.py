"""A process that is started again whenever it ends, as by Compose's restart policy."""

import os
import random
import signal
import socket
import subprocess
import threading
from contextlib import suppress

import psutil


def free_port():
    """Below the range that the system hands out, so that nothing takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(20000, 32000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Service:
    def __init__(self, name, command, stop_signal=signal.SIGTERM, **options):
        self.name, self.command, self.stop_signal, self.options = name, command, stop_signal, options
        self.lines = []
        self.file_size_limit = None
        self.process = self._keeper = None
        self._stopping = threading.Event()
        self._changing = threading.Lock()

    @property
    def output(self):
        return "".join(self.lines)

    def start(self):
        self._stopping.clear()
        self._launch()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()
        return self

    def stop(self, stop_signal=None):
        if not self._keeper:
            return
        with self._changing:
            self._stopping.set()
            self.process.send_signal(stop_signal or self.stop_signal)
        self._keeper.join(timeout=45)
        if self._keeper.is_alive():
            for process in self.family():
                process.kill()
            raise AssertionError(f"{self.name} would not stop:\n{self.output}")

    def family(self):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.process.pid)
            return [parent, *parent.children(recursive=True)]
        return []

    def limit_file_size(self, limit):
        """No write past this many bytes succeeds, as on a full disk. None lifts the limit."""
        with self._changing:
            self.file_size_limit = limit
            self._apply_limit()

    def _apply_limit(self):
        # A process's limits are its own user's to set, and PostgreSQL has a user of its own.
        owner = {name: self.options[name] for name in self.options.keys() & {"user", "group"}}
        for process in self.family():
            command = ["prlimit", f"--pid={process.pid}", f"--fsize={self.file_size_limit or 'unlimited'}:"]
            result = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath}, **owner)
            assert result.returncode == 0 or "No such process" in result.stderr, result.stderr

    def _launch(self):
        # The log goes through a pipe, which the limit on files does not touch.
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            **self.options,
        )
        if self.file_size_limit:
            self._apply_limit()

    def _keep(self):
        while True:
            with self.process:
                for line in self.process.stdout:
                    self.lines.append(line)
            self._stopping.wait(1)
            with self._changing:
                if self._stopping.is_set():
                    return
                self._launch()
