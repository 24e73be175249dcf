from celery import shared_task

from clustering.writer.run import work_one_shift


@shared_task
def cluster_arrivals() -> None:
    work_one_shift()
