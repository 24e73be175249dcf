"""Times the product through the interfaces that people use, on a long stream of stories, beside the fastest peer.

Run it on a quiet machine. With DATABASE_URL set, that database must be empty before the import.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.program import Program
from benchmarks.scale import actions, alerts, commands, crowd, fetching, importing, live, pages


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "import": lambda: importing.run(program, options.tools, options.work, options.stories, options.per_day),
        "pages": lambda: pages.run(program),
        "actions": lambda: actions.run(program),
        "live": lambda: live.run(program),
        "commands": lambda: commands.run(program, options.work),
        "alerts": lambda: alerts.run(program),
        "crowd": lambda: crowd.run(program, options.crowd_seconds),
        "forms": lambda: importing.run_forms(options.tools, options.work),
        "polling": lambda: fetching.run_polling(options.work),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder with make_stream.py and peers.py")
    parser.add_argument("work", type=Path, help="a folder for the stream and the archive, which later runs can reuse")
    parser.add_argument("--stories", type=int, default=100_000)
    parser.add_argument("--per-day", type=int, default=3000)
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    parser.add_argument("--crowd-seconds", type=int, default=300)
    parser.add_argument(
        "--articles",
        type=Path,
        help="a folder of *.html.gz news pages: also time one fetch worker against two, on PostgreSQL and Redis",
    )
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    program = Program(options.work / "data")
    for name, run in parts.items():
        if name in options.parts:
            run()
    if options.articles:
        fetching.run_workers(options.work, options.articles)


if __name__ == "__main__":
    main()
