"""Times trackers on the archive in ORGANIZER_DATA_DIR (or DATABASE_URL). It deletes whatever it makes.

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
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from django.contrib.auth.models import User

timings: dict[str, list[tuple[float, float]]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    timings[name].append((time.perf_counter() - wall, time.process_time() - cpu))


def time_trackers(owner: "User", count: int) -> None:
    from clustering.models import Membership
    from organizer.profiles.trackers import give_feedback, start_tracker
    from organizer.profiles.updates import update_profile

    chance, last = random.Random(0), Membership.objects.latest("pk")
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
    from django.contrib.auth.models import User

    owner = User.objects.create(username="tracking benchmark")
    try:
        time_trackers(owner, int(sys.argv[1]) if sys.argv[1:] else 20)
    finally:
        owner.delete()
    for name, times in timings.items():
        wall, cpu = ([seconds * 1000 for seconds in column] for column in zip(*times, strict=True))
        print(
            f"{name:25} median {median(wall):.0f} ms (CPU {median(cpu):.0f}), slowest {max(wall):.0f} ({max(cpu):.0f})"
        )


if __name__ == "__main__":
    main()
