from celery import shared_task
from django.conf import settings

from organizer.operations.retention import cutoff_for, purge_for_a_while


@shared_task
def apply_retention() -> None:
    if settings.ORGANIZER_RETENTION_DAYS:
        purge_for_a_while(cutoff_for(settings.ORGANIZER_RETENTION_DAYS), seconds=2)
