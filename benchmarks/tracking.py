"""Times trackers on the archive in ORGANIZER_DATA_DIR (or DATABASE_URL). Whatever it makes is rolled back.

Usage: python -m benchmarks.tracking [TRACKERS]
"""

import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import django

timings: dict[str, list[tuple[float, float]]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    timings[name].append((time.perf_counter() - wall, time.process_time() - cpu))


def time_trackers(count: int) -> None:
    from django.contrib.auth.models import User

    from clustering.models import Membership
    from organizer.profiles.trackers import give_feedback, start_tracker
    from organizer.profiles.updates import update_profile

    owner, chance, last = User.objects.create(username="tracking benchmark"), random.Random(0), Membership.objects.latest("pk")
    for number in range(count + 1):
        seed = Membership.objects.filter(pk__gte=chance.randint(1, last.pk)).earliest("pk")
        with timed("start" if number else "first start in a process"):
            tracker = start_tracker(owner, clusters=[seed.cluster])
        with timed("update"):
            update_profile(tracker)
        others = tracker.snapshots.latest().entries.exclude(cluster=seed.cluster)
        for entry, relevant in zip(list(others), (True, False), strict=False):
            with timed("feedback"):
                give_feedback(tracker, relevant, clusters=[entry.cluster])


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()
    from django.db import transaction

    with transaction.atomic():
        time_trackers(int(sys.argv[1]) if sys.argv[1:] else 20)
        transaction.set_rollback(True)
    for name, times in timings.items():
        wall, cpu = ([seconds * 1000 for seconds in column] for column in zip(*times, strict=True))
        print(f"{name:25} median {median(wall):5.0f} ms, slowest {max(wall):5.0f}; CPU {median(cpu):5.0f}, {max(cpu):5.0f}")


if __name__ == "__main__":
    main()
