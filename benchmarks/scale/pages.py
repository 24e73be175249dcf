"""Each page and API route, for one user, over HTTP."""

import itertools
import random
import re
from urllib.parse import quote

from benchmarks.program import Program
from benchmarks.scale.report import report, spread
from benchmarks.scale.visitor import Visitor, new_visitors

REQUESTS = 60
COMMON_QUERIES = ["the", "president", "senate OR house", '"white house"', "court NOT supreme"]
OWN_QUERIES = 25
PROFILES = 8
ADMIN_LISTS = [f"/admin/scraper/{page}" for page in ("source/", "story/", "story/?q=court", "fetchlog/")]


def reading_paths(visitor: Visitor) -> dict[str, list[str]]:
    """What a reader opens: the clusters and topics that the lists lead to, and searches and profiles of their own."""
    chance = random.Random(visitor.number)
    lists = "".join(visitor.get(path).text for path in ("/", "/?period=month", "/topics/"))
    newsworthy = chance.sample(visitor.get("/api/v1/clusters?limit=200").json()["items"], OWN_QUERIES)
    queries = COMMON_QUERIES + [" ".join(chance.sample(each["terms"], chance.choice([1, 1, 2]))) for each in newsworthy]
    paths = {
        "front": ["/", "/latest/", "/?period=week"],
        "cluster": sorted(set(re.findall(r'href="(/clusters/\d+/)["?]', lists))),
        "topic": sorted(set(re.findall(r'href="(/topics/\d+/)["#]', lists))),
        "search": [f"/search/?q={quote(query)}" for query in queries],
        "profile": [visitor.save_profile(query) for query in queries[:PROFILES]],
    }
    return {kind: chance.sample(pages, len(pages)) for kind, pages in paths.items()}


def run(program: Program) -> None:
    with program.serving() as server:
        [visitor] = new_visitors(program, server, 1)
        paths = reading_paths(visitor)
        for kind, pages in (paths | {"topics and breaking": ["/topics/", "/breaking/"], "admin": ADMIN_LISTS}).items():
            _time_all(visitor, f"page: {kind}", pages)
        for kind, pages in (paths | {"front": ["/clusters/", "/clusters/?period=week", "/stories/"]}).items():
            _time_all(visitor, f"API: {kind}", [re.sub(r"/(\?|$)", r"\1", f"/api/v1{page}") for page in pages])


def _time_all(visitor: Visitor, what: str, paths: list[str]) -> None:
    visitor.get(paths[0])
    report(what, spread([visitor.time(path) for path in itertools.islice(itertools.cycle(paths), REQUESTS)]))
