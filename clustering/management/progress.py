"""Clustering from a command, with a progress bar."""

from django.core.management.base import OutputWrapper
from tqdm import tqdm

from clustering.writer.queue import ready_arrivals
from clustering.writer.run import cluster_waiting
from scraper.models import Arrival


def cluster_with_progress(errors: OutputWrapper) -> int:
    """Returns how many stories had to be set aside, each of which is reported."""
    failed = Arrival.objects.exclude(error="")
    # The fault may have been mended since.
    failed.update(error="")
    total = ready_arrivals().count()
    with tqdm(desc="Clustering", total=total, unit=" stories", disable=None) as bar:
        cluster_waiting(lambda: bar.disable or bar.update(max(total - bar.n - Arrival.objects.count(), 0)))
    for arrival in failed.select_related("story"):
        errors.write(f"Could not cluster “{arrival.story}”: {arrival.error}")
    return failed.count()
