from celery import shared_task

from clustering.writer.run import cluster_briefly


@shared_task
def cluster_arrivals() -> None:
    cluster_briefly()
