import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from organizer.operations.serving import request_queue


def test_quick_requests_never_run_together(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_WAIT_SECONDS", 60)
    running = threading.Lock()

    def application(environ, start_response):
        assert running.acquire(blocking=False)
        threading.Event().wait(0.001)
        running.release()
        return [environ]

    queued = request_queue.RequestQueue(application)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(queued, range(50), range(50))) == [[number] for number in range(50)]


def test_as_many_run_together_as_the_concurrency_allows(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_WAIT_SECONDS", 3600)
    pair = threading.Barrier(2, timeout=30)
    queued = request_queue.RequestQueue(lambda *_: pair.wait(), concurrency=2)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(queued, range(4), range(4))) == [0, 0, 1, 1]


def test_requests_that_wait_let_the_next_ones_in():
    all_here = threading.Barrier(4, timeout=30)
    queued = request_queue.RequestQueue(lambda *_: all_here.wait())
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(queued, range(4), range(4))) == [0, 1, 2, 3]


def test_a_request_that_fails_lets_the_next_one_in(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_WAIT_SECONDS", 3600)
    queued = request_queue.RequestQueue(lambda divisor, _: 1 / divisor)
    with pytest.raises(ZeroDivisionError):
        queued(0, None)
    assert queued(2, None) == 0.5
