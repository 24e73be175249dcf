from celery import shared_task
from django.conf import settings

from organizer.operations.retention import compact_for_a_while, cutoff_for, purge_for_a_while


@shared_task
def apply_retention() -> None:
    if settings.ORGANIZER_RETENTION_DAYS:
        purge_for_a_while(cutoff_for(settings.ORGANIZER_RETENTION_DAYS), seconds=2)
    # Stories also go with their source, or one by one.
    compact_for_a_while(seconds=2)
