"""Times profile updates, trackers and corrections, on the top-ranked clusters."""

import time
from collections import defaultdict
from itertools import pairwise
from typing import Any

from benchmarks.program import Program
from benchmarks.scale.pages import reading_paths
from benchmarks.scale.report import report, spread
from benchmarks.scale.visitor import new_visitors

CLUSTERS = 20


def run(program: Program) -> None:
    timings: dict[str, list[float]] = defaultdict(list)

    def timed(what: str, route: str, **body: object) -> Any:
        started = time.perf_counter()
        answer = visitor.call(route, **body)
        timings[what].append(time.perf_counter() - started)
        return answer

    with program.serving() as server:
        [visitor] = new_visitors(program, server, 1)
        for path in reading_paths(visitor)["profile"] * 3:
            timings["profile update"].append(visitor.time(f"{path}update/", go=""))
        leading = visitor.get(f"/api/v1/clusters?limit={CLUSTERS}").json()["items"]
        for cluster in leading:
            tracker = timed("start a tracker", "trackers", cluster_ids=[cluster["id"]])
            timed("tracker update", f"profiles/{tracker['id']}/update")
            for other in [each["id"] for each in tracker["clusters"] if each["id"] != cluster["id"]][:1]:
                timed("tracker feedback", f"profiles/{tracker['id']}/feedback", cluster_ids=[other], relevant=False)
        for one, other in pairwise(cluster["id"] for cluster in leading):
            members = visitor.get(f"/api/v1/clusters/{one}").json()["stories"]
            own = [member["id"] for member in members if member["main"] and not member["reprint_of"]]
            timings["merge suggestions"].append(visitor.time(f"/clusters/{one}/merge/"))
            corrections: dict[str, dict[str, object]] = {
                "rename_cluster": {"name": visitor.name},
                "move_stories": {"story_ids": own[:1], "target_id": other},
                "split_cluster": {"story_ids": own[: len(own) // 2]},
                "merge_clusters": {"target_id": other},
            }
            for kind, body in corrections.items():
                made = timed(f"correction: {kind}", f"corrections/{kind}", cluster_id=one, **body)
                timed("undo", f"corrections/{made['id']}/undo")
    for what, seconds in timings.items():
        report(what, spread(seconds))
