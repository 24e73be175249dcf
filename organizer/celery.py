"""The Celery application and what beat runs. Due work is stored in the database; each task just checks for it."""

import os

from celery import Celery
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")

app = Celery(
    "organizer",
    task_cls="organizer.operations.outages:OutageTolerantTask",
    include=[
        "organizer.alerts.tasks",
        "organizer.operations.tasks",
        "organizer.operations.worker_signals",
        "organizer.profiles.tasks",
    ],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

# Tasks wait in Redis under these names during an upgrade, so a task keeps its name when its module moves.
SECONDS_BETWEEN_RUNS = {
    "scraper.tasks.sweep": 1.0,
    "clustering.tasks.cluster_arrivals": 1.0,
    "organizer.tasks.count_waiting_changes": 4.0,
    "organizer.alerts.tasks.raise_alerts": 4.0,
    "organizer.alerts.tasks.send_alerts": 3.0,
    "organizer.alerts.tasks.queue_digests": 20.0,
    "organizer.operations.tasks.apply_retention": 60.0,
}
# Tasks that piled up while no worker ran are dropped rather than run one by one.
app.conf.beat_schedule = {
    task: {"task": task, "schedule": gap, "options": {"expires": gap + 10}}
    for task, gap in SECONDS_BETWEEN_RUNS.items()
}

QUEUES = ["fetch", "clustering"]
app.conf.task_queues = [Queue(name) for name in QUEUES]
app.conf.task_default_queue = "fetch"
app.conf.task_routes = {"clustering.tasks.*": {"queue": "clustering"}}
