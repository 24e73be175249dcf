"""Ties the heartbeat and the logs to Celery's life cycle. Only workers and beat import this."""

import atexit
from typing import Any

from celery import signals

from organizer.models import Heartbeat
from organizer.operations.heartbeat import heartbeat_writer

atexit.register(heartbeat_writer.stop)


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """While this signal has a receiver, Celery adds no handlers of its own, which would not hide secrets."""


@signals.beat_init.connect
def start_beat_heartbeat(**_: Any) -> None:
    heartbeat_writer.start([Heartbeat.Job.BEAT])


@signals.worker_ready.connect
def start_worker_heartbeat(sender: Any, **_: Any) -> None:
    heartbeat_writer.start(sender.app.amqp.queues.consume_from)


@signals.task_prerun.connect
def record_task_received(**_: Any) -> None:
    heartbeat_writer.record_task_received()
