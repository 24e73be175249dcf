"""How well a method finds the events of a labelled set."""

from collections import Counter

from django.conf import settings

from clustering.engine.detection import detector
from clustering.engine.scorer import shipped_scorer
from clustering.evaluation import metrics
from clustering.evaluation.detection import nearest_baseline
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.replay import final_clusters

DEFAULT_THRESHOLDS = {"centroid": detector.THRESHOLD, "nearest": nearest_baseline.THRESHOLD}
CURVE_THRESHOLDS = {
    "centroid": (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97),
    "nearest": (0.1, 0.15, 0.21, 0.27, 0.35, 0.45, 0.55, 0.7),
}


def detect(labelled: LabelledSet, method: str, threshold: float) -> dict[int, int]:
    """Each story's cluster."""
    if method == "nearest":
        return nearest_baseline.cluster_by_nearest_story(labelled.batches, threshold)
    engine = detector.Detector(shipped_scorer(), settings.ORGANIZER_CLUSTER_CAP, least_score=threshold)
    return final_clusters(labelled.replay(engine))


def measure(labelled: LabelledSet, cluster_of: dict[int, int]) -> dict[str, float]:
    judged = labelled.judge(cluster_of)
    b_cubed, detection = metrics.b_cubed(judged), metrics.detection_errors(judged)
    new_event, link = metrics.new_event_errors(judged), metrics.link_errors(judged)
    sizes = Counter(cluster_of.values())
    figures = {
        "stories": len(labelled.articles),
        "labelled": len(judged),
        "events": len(set(labelled.events.values())),
        "clusters": len(sizes),
        "largest_cluster": max(sizes.values()),
        "precision": b_cubed.precision,
        "recall": b_cubed.recall,
        "f1": b_cubed.f1,
        "cost": detection.cost,
        "new_event_miss": new_event.miss,
        "new_event_false_alarm": new_event.false_alarm,
        "link_cost": link.cost,
    }
    return {name: round(value, 4) for name, value in figures.items()}


def trade_off(labelled: LabelledSet, method: str) -> dict[float, metrics.Errors]:
    """The detection errors at a range of thresholds. Each needs its own run, since clusters affect later scores."""
    return {
        threshold: metrics.detection_errors(labelled.judge(detect(labelled, method, threshold)))
        for threshold in CURVE_THRESHOLDS[method]
    }
