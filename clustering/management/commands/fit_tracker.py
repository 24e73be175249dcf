from collections.abc import Sequence
from statistics import mean
from typing import Any

from django.core.management.base import CommandError

from clustering.management.commands import fit_scorer
from clustering.management.story_options import open_story_file
lazy from clustering.engine.tracking import thresholds
lazy from clustering.evaluation.tracking import protocol, training
lazy from clustering.evaluation.tracking.measuring import read_stream


class Command(fit_scorer.Command):
    help = (
        "Fit the tracker's scorer on files of stories labelled with `event`, and print costs in place of F1."
        " The tracker reads its weights from clustering/engine/tracking/weights.json."
    )

    def fit(self, options: dict[str, Any]) -> None:
        def write_costs(label: str, runs: Sequence[Sequence[protocol.Run]]) -> None:
            costs = [protocol.errors_at(each, thresholds.REPORT).cost for each in runs]
            self.write_row(label, [f"{cost:.3f}" for cost in (*costs, mean(costs))])

        streams = [read_stream(open_story_file(path, options)) for path in options["files"]]
        if min(len(stream.tasks) for stream in streams) < training.FEWEST_TOPICS:
            raise CommandError(f"Each file needs {training.FEWEST_TOPICS} events of five or more stories")
        scorer = training.train(streams)
        options["output"].write_text(scorer.to_json(), encoding="utf-8")

        self.write_row("Tracking cost", [*(stream.name for stream in streams), "mean"])
        write_costs("fitted", [training.run_tasks(stream, stream.tasks, scorer) for stream in streams])
        if options["validate"]:
            write_costs("topics held out", training.cross_validate(streams))
            if len(streams) > 1:
                write_costs("file held out", training.leave_each_set_out(streams))
