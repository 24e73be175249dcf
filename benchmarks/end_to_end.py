"""Serves a labelled file as news sites on loopback, lets `serve` scrape and cluster it unaided, and prints the export.

Score the output against the same file. Stories get their labelled ids back from their addresses.
"""

import argparse
import json
import lzma
from datetime import timedelta
from pathlib import Path

from benchmarks.program import Program, seconds_until
from demo.outlets import Outlets
from demo.stories import DemoStory, Outlet

SITES = 20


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


def export(program: Program) -> list[dict[str, str]]:
    return [json.loads(line) for line in program.output("export_stories").split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="a .jsonl.xz file of stories")
    parser.add_argument("data_dir", type=Path, help="a new data folder, kept so that its pages can be looked at")
    arguments = parser.parse_args()
    program, stories = Program(arguments.data_dir, ORGANIZER_HOST_DELAY="0"), read_stories(arguments.labelled)
    with Outlets(stories) as outlets:
        for feed in outlets.feeds:
            program.output("add_source", feed.url)
        with program.serving():
            seconds_until(lambda: sum(bool(row["cluster"]) for row in export(program)) >= len(stories), pause=5)
    for row in export(program):
        number = int(row["url"].split("/news/")[1].partition("/")[0])
        print(json.dumps(row | {"id": stories[number - 1].id}))


if __name__ == "__main__":
    main()
