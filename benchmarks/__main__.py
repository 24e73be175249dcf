"""Times the product through the interfaces that people use, on a long stream of stories, beside the fastest peer.

Run it on a quiet machine. With DATABASE_URL set, that database must be empty before the import.
"""

import argparse
from pathlib import Path

from benchmarks.program import Program
from benchmarks.scale import commands, crowd, importing, live, pages

PARTS = ["import", "pages", "live", "crowd", "commands"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder with make_stream.py and peers.py")
    parser.add_argument("work", type=Path, help="a folder for the stream and the archive, which later runs can reuse")
    parser.add_argument("--stories", type=int, default=100_000)
    parser.add_argument("--per-day", type=int, default=3000)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--crowd-seconds", type=int, default=300)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    program = Program(options.work / "data")
    if "import" in options.parts:
        importing.run(program, options.tools, options.work, options.stories, options.per_day)
    if "pages" in options.parts:
        pages.run(program)
    if "live" in options.parts:
        live.run(program)
    if "crowd" in options.parts:
        crowd.run(program, options.crowd_seconds)
    if "commands" in options.parts:
        commands.run(program, options.work)


if __name__ == "__main__":
    main()
