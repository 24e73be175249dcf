"""Checking many profiles for alerts, and mailing each a digest through an SMTP server on loopback."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice

from benchmarks.program import Program
from benchmarks.scale.report import report


def run(program: Program) -> None:
    for count in (100, 1000):
        print(program.run_python(f"from {__name__} import time_alerts; time_alerts({count})"), end="", flush=True)


def time_alerts(count: int) -> None:
    """This runs inside the program, as a worker would."""
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.utils import timezone

    from clustering.models import Cluster
    from organizer.accounts.email_addresses import confirm_address
    from organizer.alerts.channels import turn_on
    from organizer.alerts.schedule import queue_due_digests
    from organizer.alerts.sending import start_senders
    from organizer.alerts.watching import check_profiles
    from organizer.models import Channel, Snapshot, Watch
    from organizer.reading.watermarks import latest_watermark
    from tests.mailbox import smtp_server

    user = User.objects.create_user(f"benchmark-{secrets.token_hex(4)}", "benchmark@example.org")
    confirm_address(user)
    top = Cluster.objects.exclude(terms=[]).order_by("-rank").values_list("terms", flat=True)[:count]
    for terms in islice(cycle(top), count):
        # As if it had been made before any story came, so that all its clusters are news.
        profile = user.profiles.create(name=terms[0], query=f'"{terms[0]}"')
        Snapshot.objects.create(profile=profile, matched=0, seen_through=0)
        turn_on(profile, Channel.Kind.MAIL)

    with _timed(f"checking {count:,} profiles for alerts"):
        while Watch.objects.filter(checked_through__lt=latest_watermark()).exists():
            check_profiles(seconds=1)
    Channel.objects.update(due_at=timezone.now())
    with smtp_server(settings) as messages, _timed(f"mailing {count:,} digests"):
        while Channel.objects.filter(due_at__lte=timezone.now()).exists():
            queue_due_digests(seconds=1)
        for sender in start_senders():
            sender.join()
    user.delete()
    assert len(messages) == count, f"Only {len(messages)} digests came."


@contextmanager
def _timed(what: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    report(what, f"{time.perf_counter() - started:.1f} s")
