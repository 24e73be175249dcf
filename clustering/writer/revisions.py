"""Stories that changed after they were clustered, and clusters that must be made afresh from their stories."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from clustering.database.ids import among
from clustering.engine.detection.detector import Detector
from clustering.engine.preparation import analyser, with_languages
from clustering.engine.text.analysis import Analysis
from clustering.models import KeepTogether, Membership
from clustering.writer.reading import read_stories

# A centroid is rebuilt from this many stories at most. More would hardly change it, and only editors can make a cluster
# so large.
_MOST_REBUILT = 2000


class Revisions(NamedTuple):
    cluster_of: dict[int, int]  # for each story of the batch that has a cluster already
    staying: set[int]  # those of these stories that keep their cluster
    sources: dict[int, list[int]]  # for each cluster whose centroid is now out of date, the stories to rebuild it from


def plan_revisions(story_ids: Sequence[int]) -> Revisions:
    """Decide what happens to the stories of a batch that have a cluster already, because they were edited.

    Each is placed again, unless an editor placed it, it has reprints, or its cluster would be left empty.
    """
    known = Membership.objects.filter(story__in=among(story_ids), main=True)
    rows = list(known.values_list("story_id", "cluster_id", "reprint_of"))
    if not rows:
        return Revisions({}, set(), {})
    cluster_of = {story: cluster for story, cluster, _ in rows}
    staying = set(KeepTogether.objects.filter(story__in=cluster_of).values_list("story_id", flat=True))
    staying.update(Membership.objects.filter(reprint_of__in=cluster_of).values_list("reprint_of", flat=True))
    sources = read_originals({cluster for _, cluster, original in rows if original is None})
    for cluster, originals in sources.items():
        if all(story in cluster_of and story not in staying for story in originals):
            staying.add(originals[0])
        sources[cluster] = [story for story in originals if story in staying or story not in cluster_of]
    return Revisions(cluster_of, staying, sources)


def read_originals(cluster_ids: Collection[int]) -> dict[int, list[int]]:
    """The stories that make up each cluster's centroid, oldest membership first."""
    originals = defaultdict(list)
    members = Membership.objects.filter(cluster__in=cluster_ids, main=True, reprint_of=None).order_by("pk")
    for cluster, story in members.values_list("cluster_id", "story_id"):
        originals[cluster].append(story)
    return dict(originals)


def rebuild_centroids(detector: Detector, sources: Mapping[int, Sequence[int]]) -> None:
    for cluster, story_ids in sources.items():
        detector.rebuild(cluster, analyse_stories(story_ids))


def analyse_stories(story_ids: Sequence[int]) -> Analysis:
    return analyser.analyse(with_languages(read_stories(story_ids[:_MOST_REBUILT]).articles))
