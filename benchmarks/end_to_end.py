"""Serves a labelled file as news sites on loopback, lets `serve` scrape and cluster it unaided, and prints the export.

Score the output against the same file. Stories get their labelled ids back from their addresses.
"""

import argparse
import json
import lzma
import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

from demo.outlets import Outlets
from demo.stories import DemoStory, Outlet

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
SITES = 20
PATIENCE_SECONDS = 600


def read_stories(path: Path) -> list[DemoStory]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return [
        DemoStory(
            record["id"],
            Outlet(f"Site {place % SITES + 1}"),
            record["title"],
            record["text"],
            age=timedelta(minutes=len(records) - place),
        )
        for place, record in enumerate(records)
    ]


def wait_for_clusters(count: int) -> list[dict[str, str]]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(5)
        rows = [json.loads(line) for line in subprocess.check_output([*MANAGE, "export_stories"]).splitlines()]
        if len(rows) >= count and all(row["cluster"] for row in rows):
            return rows
    sys.exit(f"Only {len(rows)} of {count} stories were stored, or some were never clustered.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="a .jsonl.xz file of stories")
    parser.add_argument("data_dir", help="a new data folder, which is kept so that its pages can be looked at")
    arguments = parser.parse_args()
    os.environ.update(
        ORGANIZER_DATA_DIR=arguments.data_dir, ORGANIZER_ALLOW_NETWORKS="127.0.0.0/8", ORGANIZER_HOST_DELAY="0"
    )
    stories = read_stories(arguments.labelled)
    with Outlets(stories) as outlets:
        for feed in outlets.feeds:
            subprocess.run([*MANAGE, "add_source", feed.url], check=True, stdout=subprocess.DEVNULL)
        with subprocess.Popen([*MANAGE, "serve", "--port", "0"], stdout=sys.stderr) as server:
            try:
                rows = wait_for_clusters(len(stories))
            finally:
                server.terminate()
    for row in rows:
        number = int(row["url"].split("/news/")[1].partition("/")[0])
        print(json.dumps(row | {"id": stories[number - 1].id}))


if __name__ == "__main__":
    main()
