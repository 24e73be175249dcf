"""A database that is down or full fails every task, many times a second. One line a minute says so."""

import logging
import math
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from celery import Task
from django.db import Error

from organizer.operations.stuck_tasks import task_monitor
from scraper.database.outages import is_outage

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 60
_last_report = -math.inf


def report_outage(error: Exception) -> None:
    global _last_report
    if time.monotonic() - _last_report > SECONDS_BETWEEN_REPORTS:
        _last_report = time.monotonic()
        logger.error("Background work is held up, and will resume by itself: %s", error)


class OutageTolerantTask(Task):  # type: ignore[type-arg]
    """Ends quietly if the database is down. Its work stays due there, so the task's next run picks it up."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with self._monitored():
                return super().__call__(*args, **kwargs)
        except Error as error:
            if not is_outage(error) or self.request.called_directly or self.request.is_eager:
                raise
            return report_outage(error)

    def _monitored(self) -> AbstractContextManager[None]:
        """Only beat's tasks are short and regular enough to be judged."""
        if self.request.called_directly or self.name not in self.app.conf.beat_schedule:
            return nullcontext()
        return task_monitor.watching(self.name, self.app.amqp.router.route({}, self.name)["queue"].name)
