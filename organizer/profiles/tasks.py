from celery import shared_task

from organizer.profiles.sweep import recount_profiles


@shared_task(name="organizer.tasks.count_waiting_changes")
def count_waiting_changes() -> None:
    # A small share of the worker's time, however many profiles there are.
    recount_profiles(seconds=0.4)
