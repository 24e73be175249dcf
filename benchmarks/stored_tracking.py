"""The tracking cost of trackers as the pages run them: on stored clusters, and only on the candidates that they find.

Import a labelled file, whose stories have ids, into an empty ORGANIZER_DATA_DIR first. Nothing is changed there.

usage: python -m benchmarks.stored_tracking FILE
"""

import os
import sys
from pathlib import Path

import django
import numpy as np

from clustering.engine.tracking.thresholds import BY_BREADTH
from clustering.evaluation.tracking.protocol import Run, errors_at


def run_stored(path: Path) -> list[Run]:
    """Track each topic of the file. Trackers score clusters, so each story is given the score of its cluster."""
    from clustering.evaluation.files import read_records
    from clustering.evaluation.tracking.measuring import read_stream
    from clustering.models import Membership
    from organizer.profiles.ranking import score_clusters
    from organizer.profiles.verdicts import Verdicts
    from scraper.stories.files.reader import StoryFile

    members = Membership.objects.filter(main=True).values_list("story__imported_id", "story", "cluster")
    stored = {imported_id: (story, cluster) for imported_id, story, cluster in members}
    stories, clusters = zip(*(stored[record.id] for record in read_records(StoryFile(path))), strict=True)
    runs = []
    for task in read_stream(StoryFile(path)).tasks:
        scores, _ = score_clusters(Verdicts({clusters[task.seed]: [stories[task.seed]]}, {}), [])
        later = np.arange(task.seed + 1, len(stories))
        runs.append(Run(np.array([scores.get(clusters[each], -np.inf) for each in later]), np.isin(later, task.later)))
    return runs


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()
    runs = run_stored(Path(sys.argv[1]))
    for breadth, threshold in BY_BREADTH.items():
        miss, false_alarm = errors = errors_at(runs, threshold)
        print(f"Breadth {breadth:2}: cost {errors.cost:.3f}, {miss:.1%} missed, {false_alarm:.2%} false alarms")


if __name__ == "__main__":
    main()
