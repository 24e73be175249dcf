from celery import shared_task

from organizer.profiles.waiting import recount_profiles


@shared_task
def count_waiting_changes() -> None:
    # A small share of the worker's time, however many profiles there are.
    recount_profiles(seconds=0.4)
