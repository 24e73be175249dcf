"""Times checking many profiles for alerts, and mailing each a digest through an SMTP server on loopback.

Run it on a copy of an archive that has no alerts set up, in ORGANIZER_DATA_DIR (or DATABASE_URL).
Usage: python -m benchmarks.alerts [PROFILES=1000]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import TYPE_CHECKING

from benchmarks.api import passing_user
from tests.mailbox import smtp_server

if TYPE_CHECKING:
    from django.contrib.auth.models import User


@contextmanager
def timed(name: str) -> Iterator[None]:
    started, cpu_started = time.perf_counter(), time.process_time()
    yield
    print(f"{name:30} {time.perf_counter() - started:6.1f} s   CPU {time.process_time() - cpu_started:6.1f} s")


def time_alerts(user: "User", count: int) -> None:
    from django.conf import settings
    from django.utils import timezone

    from clustering.models import Cluster
    from organizer.alerts.channels import turn_on
    from organizer.alerts.schedule import queue_due_digests
    from organizer.alerts.sending import start_senders
    from organizer.alerts.watching import check_profiles
    from organizer.models import Alert, Channel, Snapshot, Watch
    from organizer.reading.arrivals import latest_mark

    if Channel.objects.exists():
        sys.exit("This archive has alerts of its own, which the benchmark would send.")
    top = Cluster.objects.exclude(terms=[]).order_by("-rank").values_list("terms", flat=True)[:count]
    for terms in islice(cycle(top), count):
        # As if it had been made before any story came, so that all its clusters are news.
        profile = user.profiles.create(name=terms[0], query=f'"{terms[0]}"')
        Snapshot.objects.create(profile=profile, matched=0, seen_through=0)
        turn_on(profile, Channel.Kind.MAIL)

    with timed(f"checking {count:,} profiles"):
        while Watch.objects.filter(checked_through__lt=latest_mark()).exists():
            check_profiles(seconds=1)
    Channel.objects.update(due_at=timezone.now())
    with smtp_server(settings) as messages, timed("queueing and mailing digests"):
        while Channel.objects.filter(due_at__lte=timezone.now()).exists():
            queue_due_digests(seconds=1)
        for sender in start_senders():
            sender.join()
    print(f"{Alert.objects.filter(profile__owner=user).count():,} alerts in {len(messages):,} digests")


if __name__ == "__main__":
    with passing_user() as user:
        time_alerts(user, int(sys.argv[1]) if sys.argv[1:] else 1000)
