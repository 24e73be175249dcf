"""Runs requests one after another, in order of arrival.

Threads that run together hand Python's lock over at every query, which doubles the cost of a page on a busy server.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# A request that is slow, or is waiting for something, holds up the next for no longer than this.
LONGEST_WAIT_SECONDS = 0.2


@dataclass
class _QueuedRequest:
    started: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)
    # When the request behind this one may start, even if this one has not finished.
    deadline: float = 0


class RequestQueue:
    """WSGI middleware. Each request waits for the one that arrived `concurrency` places before it."""

    def __init__(self, application: WSGIApplication, concurrency: int = 1) -> None:
        self._application = application
        self._latest: deque[_QueuedRequest | None] = deque([None] * concurrency)
        self._lock = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = _QueuedRequest()
        with self._lock:
            ahead = self._latest.popleft()
            self._latest.append(request)
        if ahead:
            ahead.started.wait()
            ahead.finished.wait(ahead.deadline - time.monotonic())
        request.deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        request.started.set()
        try:
            return self._application(environ, start_response)
        finally:
            request.finished.set()
