"""Times each correction and its undo on the two largest recent clusters in ORGANIZER_DATA_DIR (or DATABASE_URL).

Everything is rolled back, so the times leave out the commit. Usage: python -m benchmarks.corrections
"""

import os
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import TypeVar

import django

Result = TypeVar("Result")
REPEATS = 5
RECENT_CLUSTERS = 5000


def timed(job: Callable[[], Result], times: list[float]) -> Result:
    start = time.perf_counter()
    result = job()
    times.append((time.perf_counter() - start) * 1000)
    return result


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()
    from django.contrib.auth.models import User
    from django.db import transaction

    from clustering.corrections import clusters, links, stories, topics
    from clustering.corrections.undo import undo_correction
    from clustering.models import Cluster

    recent = Cluster.objects.filter(merged_into=None).order_by("-last_published")[:RECENT_CLUSTERS]
    one, other = sorted(recent, key=lambda cluster: -cluster.story_count)[:2]
    own = list(one.memberships.filter(main=True, reprint_of=None).values_list("story", flat=True))
    half = own[: len(own) // 2]
    print(f"Clusters of {one.story_count} and {other.story_count} stories")
    corrections = {
        "remove a story": partial(stories.remove_stories, cluster_id=one.pk, story_ids=own[:1]),
        "remove half": partial(stories.remove_stories, cluster_id=one.pk, story_ids=half),
        "move a story": partial(stories.move_stories, cluster_id=one.pk, story_ids=own[:1], target_id=other.pk),
        "add a story": partial(stories.add_stories, story_ids=own[:1], target_id=other.pk),
        "split in half": partial(stories.split_cluster, cluster_id=one.pk, story_ids=half),
        "new cluster": partial(stories.create_cluster, story_ids=[*half, other.first_report_id or 0]),
        "merge": partial(clusters.merge_clusters, cluster_id=one.pk, target_id=other.pk),
        "rename": partial(clusters.rename_cluster, cluster_id=one.pk, name="A benchmark"),
        "new topic": partial(topics.create_topic, name="A benchmark", cluster_ids=[one.pk]),
        "link": partial(links.add_link, cluster_id=one.pk, other_id=other.pk, kind="cause"),
    }
    for name, correct in corrections.items():
        making: list[float] = []
        undoing: list[float] = []
        for _ in range(REPEATS):
            with transaction.atomic():
                editor = User.objects.create(username="benchmark's editor", is_superuser=True)
                correction = timed(partial(correct, editor), making)
                timed(partial(undo_correction, editor, correction.pk), undoing)
                transaction.set_rollback(True)
        print(f"{name:16} {median(making):6.0f} ms, undo {median(undoing):4.0f} ms")


if __name__ == "__main__":
    main()
