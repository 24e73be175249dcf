"""Ties the heartbeat and the logs to Celery's life cycle. Only workers and beat import this."""

import atexit
from typing import Any

from celery import signals

from organizer.models import Heartbeat
from organizer.operations.heartbeat import pulse

atexit.register(pulse.stop)


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """While this signal has a receiver, Celery adds no handlers of its own, which would not hide secrets."""


@signals.beat_init.connect
def start_beat_pulse(**_: Any) -> None:
    pulse.start([Heartbeat.Job.BEAT])


@signals.worker_ready.connect
def start_worker_pulse(sender: Any, **_: Any) -> None:
    pulse.start(sender.app.amqp.queues.consume_from)


@signals.task_prerun.connect
def note_prompt(**_: Any) -> None:
    pulse.note_prompt()
