"""Posts a labelled file to `serve` a few stories at a time, waiting for each answer, and prints the export.

Score the output against the same file. It takes about a second for each post.
"""

import argparse
import json
import lzma
from itertools import batched
from pathlib import Path

import requests

from benchmarks.program import Program
from clustering.evaluation.labelled import LIVE_BATCH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="a .jsonl.xz file of stories")
    parser.add_argument("data_dir", type=Path, help="a new data folder, kept so that its pages can be looked at")
    arguments = parser.parse_args()
    program = Program(arguments.data_dir)
    with program.serving() as server, lzma.open(arguments.labelled, "rt", encoding="utf-8") as lines:
        token = program.output("create_token", "poster", "--create-user", "--role", "editor").strip()
        headers = {"Authorization": f"Bearer {token}"}
        for stories in batched(map(json.loads, lines), LIVE_BATCH, strict=False):
            requests.post(f"{server.origin}/api/v1/stories", json=stories, headers=headers).raise_for_status()
    print(program.output("export_stories"), end="")


if __name__ == "__main__":
    main()
