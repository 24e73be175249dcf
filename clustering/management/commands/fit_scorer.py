from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from clustering.evaluation.metrics import BCubed
from clustering.management.optional_packages import require_fitting
from clustering.management.story_options import add_story_options, open_story_file
lazy from clustering.evaluation.detection import training
lazy from clustering.evaluation.files import read_labelled


class Command(BaseCommand):
    help = "Fit the detection scorer on files of stories labelled with `event`, and write its weights."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--output", type=Path, required=True, help="the engine reads clustering/engine/detection/weights.json"
        )
        parser.add_argument(
            "--validate", action="store_true", help="also print F1 on held-out events and held-out files"
        )
        add_story_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        require_fitting()
        if not options["output"].parent.is_dir():
            raise CommandError(f"{options['output'].parent} is not a folder")
        self.fit(options)

    def fit(self, options: dict[str, Any]) -> None:
        sets = [read_labelled(open_story_file(path, options)) for path in options["files"]]
        try:
            examples = training.gather_examples(sets)
        except training.TooFewExamplesError as error:
            raise CommandError(str(error)) from error
        scorer = training.fit(examples)
        options["output"].write_text(scorer.to_json(), encoding="utf-8")

        self.write_row("B-cubed F1", [*(each.name for each in sets), "mean"])
        live = [each.arriving_live() for each in sets]
        self.write_scores("fitted, live", (training.score_set(each, scorer) for each in live))
        self.write_scores("fitted, imported", (training.score_set(each, scorer) for each in sets))
        if options["validate"]:
            self.write_scores("events held out", training.cross_validate(live, examples))
            if len(sets) > 1:
                self.write_scores("file held out", training.leave_each_set_out(sets))

    def write_scores(self, label: str, scores: Iterable[BCubed]) -> None:
        f1s = [score.f1 for score in scores]
        self.write_row(label, [f"{f1:.3f}" for f1 in (*f1s, mean(f1s))])

    def write_row(self, label: str, cells: list[str]) -> None:
        self.stdout.write(f"{label:16}" + "".join(f" {cell:>11}" for cell in cells))
        self.stdout.flush()
