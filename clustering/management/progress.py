"""Clustering from a command, with a progress bar."""

from django.core.management.base import OutputWrapper
from tqdm import tqdm

from clustering.writer.queue import ready_arrivals
from clustering.writer.run import cluster_waiting
from scraper.models import Arrival


def cluster_with_progress(errors: OutputWrapper) -> int:
    """Cluster the waiting stories. Those that fail are reported to `errors`, and their number is returned."""
    failed = Arrival.objects.exclude(error="")
    # Stories that failed before are tried again, since the fault may have been fixed.
    failed.update(error="")
    total = ready_arrivals().count()
    with tqdm(desc="Clustering", total=total, unit=" stories", disable=None) as bar:
        cluster_waiting(lambda: bar.disable or bar.update(max(total - bar.n - Arrival.objects.count(), 0)))
    for arrival in failed.select_related("story"):
        errors.write(f"Could not cluster “{arrival.story}”: {arrival.error}")
    return failed.count()
