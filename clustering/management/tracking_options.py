"""The `tracking` task of the `evaluate` command."""

import json
from argparse import ArgumentParser
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, OutputWrapper

from clustering.management.story_options import add_story_options, open_story_file
lazy from clustering.evaluation.tracking import measuring
lazy from clustering.evaluation.tracking.plots import save_tracking_plots

REPORT = """\
{topics:,} topics in {stories:,} stories, each followed from one seed
Cost           {cost:.3f} at the default threshold, {threshold:g}: {miss:.1%} missed, {false_alarm:.2%} false alarms
Best cost      {best_cost:.3f} at {best_threshold:g}
With feedback  {feedback_cost:.3f} when each topic's first {verdicts} reports are judged"""


def add_tracking_task(parser: ArgumentParser, output: OutputWrapper) -> None:
    parser.set_defaults(evaluate=partial(_evaluate, output))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--method",
        choices=["learned", "okapi"],
        default="learned",
        help="learned is this product's tracker; okapi is the TDT-2 study's formula, for comparison",
    )
    parser.add_argument(
        "--decisions", type=Path, metavar="OUT", help="write each seed's reported stories as JSON Lines"
    )
    parser.add_argument("--plot", type=Path, metavar="IMAGE", help="draw four diagnostic plots, as .png, .svg or .pdf")
    add_story_options(parser)


def _evaluate(output: OutputWrapper, options: dict[str, Any]) -> dict[str, float]:
    file = open_story_file(options["file"], options)
    labelled = measuring.read_topics(file)
    okapi = options["method"] == "okapi"
    with (
        nullcontext(measuring.okapi_method(file, labelled.tasks))
        if okapi
        else measuring.learned_method(labelled) as method
    ):
        runs = method.run(method.merge_threshold, 0)
        figures = measuring.measure(labelled, method, runs)
        output.write(REPORT.format(verdicts=measuring.VERDICTS_A_TOPIC, **figures))
        if options["decisions"]:
            ids = [record.id or str(number) for number, record in enumerate(labelled.records, 1)]
            _write_decisions(options["decisions"], measuring.reported_places(labelled.tasks, method, runs), ids)
        if options["plot"]:
            save_tracking_plots(options["plot"], f"{labelled.name}, {options['method']}", method, runs)
    return figures


def _write_decisions(path: Path, reported: dict[int, list[int]], ids: list[str]) -> None:
    lines = [{"seed": ids[seed], "reported": [ids[place] for place in places]} for seed, places in reported.items()]
    try:
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from error
