"""Has requests take turns, in order of arrival.

Threads that run together hand Python's lock over at every query, which doubles the cost of a page on a busy server.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# A request that is slow, or is waiting for something, holds up the next for no longer than this.
LONGEST_TURN_SECONDS = 0.2


@dataclass
class _Turn:
    begun: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)
    ends_at: float = 0


class TakingTurns:
    def __init__(self, application: WSGIApplication, lanes: int = 1) -> None:
        self._application = application
        self._latest: deque[_Turn | None] = deque([None] * lanes)
        self._joining = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        turn = _Turn()
        with self._joining:
            ahead = self._latest.popleft()
            self._latest.append(turn)
        if ahead:
            ahead.begun.wait()
            ahead.finished.wait(ahead.ends_at - time.monotonic())
        turn.ends_at = time.monotonic() + LONGEST_TURN_SECONDS
        turn.begun.set()
        try:
            return self._application(environ, start_response)
        finally:
            turn.finished.set()
