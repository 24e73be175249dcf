"""Each page, API route and action, for one user, over HTTP."""

import itertools
import re
from urllib.parse import quote

from benchmarks.program import Program
from benchmarks.scale.report import report, spread
from benchmarks.scale.visitor import QUERIES, Visitor, new_visitors

REQUESTS = 60
ACTIONS = 10
ADMIN_LISTS = [f"/admin/scraper/{model}/" for model in ("source", "story", "fetchlog")]


def reading_paths(visitor: Visitor) -> dict[str, list[str]]:
    """What a reader opens: the clusters and topics that the lists lead to, and a profile for each query."""
    lists = "".join(visitor.get(path).text for path in ("/", "/?period=month", "/topics/"))
    return {
        "front": ["/", "/latest/", "/?period=week"],
        "cluster": sorted(set(re.findall(r'href="(/clusters/\d+/)["?]', lists))),
        "topic": sorted(set(re.findall(r'href="(/topics/\d+/)["#]', lists))),
        "search": [f"/search/?q={quote(query)}" for query in QUERIES],
        "profile": [visitor.save_profile(query) for query in QUERIES],
    }


def run(program: Program) -> None:
    with program.serving() as server:
        [visitor] = new_visitors(program, server, 1)
        paths = reading_paths(visitor)
        for kind, pages in (paths | {"topics and breaking": ["/topics/", "/breaking/"], "admin": ADMIN_LISTS}).items():
            _time_all(visitor, f"page: {kind}", pages)

        visitor.session.headers["Authorization"] = f"Bearer {program.output('create_token', visitor.name).strip()}"
        for kind, pages in (paths | {"front": ["/clusters/", "/stories/"]}).items():
            _time_all(visitor, f"API: {kind}", [re.sub(r"/(\?|$)", r"\1", f"/api/v1{page}") for page in pages])

        clusters = [path.split("/")[2] for path in paths["cluster"][:ACTIONS]]
        report("profile update", spread([visitor.time(f"{path}update/", go="") for path in paths["profile"]]))
        report("start a tracker", spread([visitor.time("/tracking/start/", cluster=pk) for pk in clusters]))
        report("correction", spread([visitor.time(f"/clusters/{pk}/rename/", name=visitor.name) for pk in clusters]))


def _time_all(visitor: Visitor, what: str, paths: list[str]) -> None:
    visitor.get(paths[0])
    report(what, spread([visitor.time(path) for path in itertools.islice(itertools.cycle(paths), REQUESTS)]))
