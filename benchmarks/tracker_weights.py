"""Fit the tracker's shipped weights, and measure them on topics that they were not fitted on.

usage: python -m benchmarks.tracker_weights EVENTS_FOLDER --output clustering/engine/tracking/weights.json [--validate]
"""

import argparse
import json
import lzma
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command

from benchmarks.topics import politics_storylines

SETS = ("storylines", "shootings", "confusable", "world", "headlines", "sagas")


def write_politics_storylines(source: Path, target: Path) -> None:
    """Unlabelled stories are left out: many are on those storylines, and would count as false alarms."""
    storyline_of = politics_storylines()
    with lzma.open(source, "rt", encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        for story in map(json.loads, lines):
            if event := story["event"]:
                print(json.dumps(story | {"event": storyline_of.get(event, event)}), file=output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, required=True, help="write the weights here")
    parser.add_argument("--validate", action="store_true", help="also score held-out topics and held-out sets")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()

    with TemporaryDirectory() as scratch:
        politics = Path(scratch, "politics.jsonl")
        write_politics_storylines(options.folder / "politics.jsonl.xz", politics)
        files = [*(options.folder / f"{name}.jsonl.xz" for name in SETS), politics]
        call_command("fit_tracker", *files, output=options.output, validate=options.validate)


if __name__ == "__main__":
    main()
