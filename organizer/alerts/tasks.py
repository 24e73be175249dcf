from celery import shared_task

from organizer.alerts.schedule import queue_due_digests
from organizer.alerts.sending import start_senders
from organizer.alerts.watching import check_profiles


@shared_task
def raise_alerts() -> None:
    # A bounded share of the worker's time, however many profiles there are.
    check_profiles(seconds=0.8)


@shared_task
def queue_digests() -> None:
    queue_due_digests(seconds=2)


@shared_task
def send_alerts() -> None:
    start_senders()
