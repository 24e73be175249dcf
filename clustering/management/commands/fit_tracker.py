from collections.abc import Sequence
from statistics import mean
from typing import Any

from django.core.management.base import CommandError

from clustering.management.commands import fit_scorer
from clustering.management.story_options import open_story_file
lazy from clustering.engine.tracking import thresholds
lazy from clustering.evaluation.tracking import protocol, training
lazy from clustering.evaluation.tracking.measuring import read_topics


class Command(fit_scorer.Command):
    help = (
        "Fit the tracker's scorer on files of stories labelled with `event`, and print costs in place of F1."
        " The tracker reads its weights from clustering/engine/tracking/weights.json."
    )

    def fit(self, options: dict[str, Any]) -> None:
        def write_costs(label: str, runs: Sequence[Sequence[protocol.Run]]) -> None:
            costs = [protocol.errors_at(each, thresholds.REPORT).cost for each in runs]
            self.write_row(label, [f"{cost:.3f}" for cost in (*costs, mean(costs))])

        files = [read_topics(open_story_file(path, options)) for path in options["files"]]
        if sum(len(file.tasks) for file in files) < training.FEWEST_TOPICS:
            raise CommandError(f"Fitting needs {training.FEWEST_TOPICS} events of five or more stories")
        with training.open_archives(files) as archives:
            examples = training.gather_examples(archives)
            scorer = training.train(examples)
            options["output"].write_text(scorer.to_json(), encoding="utf-8")

            self.write_row("Tracking cost", [*(file.name for file in files), "mean"])
            write_costs("fitted", training.run_all(archives, scorer))
            if options["validate"]:
                write_costs("topics held out", training.cross_validate(archives, examples))
                if len(files) > 1:
                    write_costs("file held out", training.leave_each_file_out(archives, examples))
