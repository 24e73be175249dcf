import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from organizer.operations.serving import request_queue


def test_quick_requests_never_run_together(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_TURN_SECONDS", 60)
    running = threading.Lock()

    def application(environ, start_response):
        assert running.acquire(blocking=False)
        threading.Event().wait(0.001)
        running.release()
        return [environ]

    in_turns = request_queue.TakingTurns(application)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(in_turns, range(50), range(50))) == [[number] for number in range(50)]


def test_lanes_let_that_many_run_together(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_TURN_SECONDS", 3600)
    pair = threading.Barrier(2, timeout=30)
    in_turns = request_queue.TakingTurns(lambda *_: pair.wait(), lanes=2)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(in_turns, range(4), range(4))) == [0, 0, 1, 1]


def test_requests_that_wait_let_the_next_ones_in():
    all_here = threading.Barrier(4, timeout=30)
    in_turns = request_queue.TakingTurns(lambda *_: all_here.wait())
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(in_turns, range(4), range(4))) == [0, 1, 2, 3]


def test_a_request_that_fails_ends_its_turn(monkeypatch):
    monkeypatch.setattr(request_queue, "LONGEST_TURN_SECONDS", 3600)
    in_turns = request_queue.TakingTurns(lambda divisor, _: 1 / divisor)
    with pytest.raises(ZeroDivisionError):
        in_turns(0, None)
    assert in_turns(2, None) == 0.5
