import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from clustering.management.optional_packages import require_plotting
from clustering.management.story_options import add_story_options, open_story_file
from clustering.management.tracking_options import add_tracking_task
lazy from clustering.evaluation.detection import measuring
lazy from clustering.evaluation.files import read_labelled
lazy from clustering.evaluation.plots import save_det_curve

DETECTION_REPORT = """\
{stories:,} stories, of which {labelled:,} are labelled with {events:,} events
{clusters:,} clusters, the largest of {largest_cluster:,} stories
B-cubed         precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}
Detection cost  {cost:.3f}
New events      {new_event_miss:.1%} missed, {new_event_false_alarm:.1%} false alarms
Story links     cost {link_cost:.3f}"""


class Command(BaseCommand):
    help = "Score the engine on a file of stories labelled with `event`. Stored data is not touched."

    def add_arguments(self, parser: CommandParser) -> None:
        tasks = parser.add_subparsers(required=True, metavar="TASK")
        detection = tasks.add_parser("detection", help="group the stories by event")
        detection.set_defaults(evaluate=self.evaluate_detection)
        detection.add_argument("file", type=Path, metavar="FILE")
        detection.add_argument(
            "--method",
            choices=["centroid", "nearest"],
            default="centroid",
            help="centroid is this product's engine; nearest joins the single nearest story, for comparison",
        )
        detection.add_argument("--threshold", type=float, help="the score needed to join, between 0 and 1")
        detection.add_argument(
            "--imported", action="store_true", help="take the stories as one import, not a few at a time as live news"
        )
        detection.add_argument("--plot", type=Path, metavar="IMAGE", help="draw the DET curve, as .png, .svg or .pdf")
        add_story_options(detection)
        add_tracking_task(tasks.add_parser("tracking", help="follow each event from one of its stories"), self.stdout)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plot"]:
            require_plotting()
        self.stdout.write(json.dumps(options["evaluate"](options)))

    def evaluate_detection(self, options: dict[str, Any]) -> dict[str, float]:
        method, threshold = options["method"], options["threshold"]
        if threshold is not None and not 0 < threshold < 1:
            raise CommandError("--threshold must be between 0 and 1")
        labelled = read_labelled(open_story_file(options["file"], options))
        if not options["imported"]:
            labelled = labelled.arriving_live()
        clusters = measuring.detect(labelled, method, threshold or measuring.DEFAULT_THRESHOLDS[method])
        figures = measuring.measure(labelled, clusters)
        self.stdout.write(DETECTION_REPORT.format(**figures))
        if options["plot"]:
            save_det_curve(options["plot"], f"{labelled.name}, {method}", measuring.trade_off(labelled, method))
        return figures
