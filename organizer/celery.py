"""The Celery application and what beat runs. Due work is rows in the database; beat only prompts a look."""

import os

from celery import Celery
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")

app = Celery("organizer")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

SECONDS_BETWEEN_RUNS = {
    "scraper.tasks.sweep": 1.0,
    "clustering.tasks.cluster_arrivals": 1.0,
    "organizer.tasks.count_waiting_changes": 2.0,
}
app.conf.beat_schedule = {task: {"task": task, "schedule": gap} for task, gap in SECONDS_BETWEEN_RUNS.items()}
app.conf.task_routes = {"clustering.tasks.*": {"queue": "clustering"}}
# A worker takes both queues unless it is started with -Q.
app.conf.task_queues = [Queue("celery"), Queue("clustering")]
