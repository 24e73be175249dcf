"""Times the API's routes, without the network, on the archive in ORGANIZER_DATA_DIR (or DATABASE_URL).

It makes a user, and deletes them afterwards. Usage: python -m benchmarks.api
"""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from django.contrib.auth.models import User

REPEATS = 20


@contextmanager
def passing_user() -> Iterator["User"]:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()
    from django.contrib.auth.models import User

    user = User.objects.create_user(f"benchmark-{os.getpid()}", "benchmark@example.org")
    try:
        yield user
    finally:
        user.delete()


def time_routes(user: "User") -> None:
    from django.test import Client

    from clustering.models import Cluster
    from organizer.api.tokens import issue_token

    client = Client(headers={"Authorization": f"Bearer {issue_token(user, 'Benchmark')}", "Host": "localhost"})
    largest = Cluster.objects.filter(merged_into=None).latest("story_count")
    word, outlet = largest.terms[0], largest.leading_outlets[0]
    profile = client.post("/api/v1/profiles", {"query": word}, content_type="application/json").json()["id"]
    routes = [
        *("stories", f"stories?source={outlet}", f"stories?cluster={largest.pk}"),
        *("clusters", "clusters?order=latest", "clusters?period=month", f"clusters?source={outlet}"),
        *(f"clusters/{largest.pk}", f"clusters/{largest.pk}/links", "topics", f"topics/{largest.topic_id}/clusters"),
        *(f"search?q={word}", "search?q=said", f"profiles/{profile}"),
    ]
    urls = {route: f"/api/v1/{route}" for route in routes}
    deep = urls["clusters"]
    for _ in range(200):
        deep = client.get(deep).json()["next"] or deep
    for name, url in (urls | {"clusters, page 201": deep}).items():
        elapsed, used = [], []
        for _ in range(REPEATS):
            started, cpu_started = time.perf_counter(), time.process_time()
            assert client.get(url).status_code == 200
            elapsed.append(time.perf_counter() - started)
            used.append(time.process_time() - cpu_started)
        p95, cpu = statistics.quantiles(elapsed, n=20, method="inclusive")[-1], statistics.median(used)
        print(f"{name:45} p95 {p95 * 1000:6.1f} ms   median CPU {cpu * 1000:6.1f} ms")


if __name__ == "__main__":
    with passing_user() as user:
        time_routes(user)
