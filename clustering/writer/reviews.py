"""Has the engine review the clusters that a live batch grew, and stores the stories that it moves."""

from django.db import transaction

from clustering.engine.detection.outcome import Outcome
from clustering.engine.detection.reviews import due_for_review, review
from clustering.models import Membership
from clustering.writer.clusters import save_clusters
from clustering.writer.lease import advance_generation
from clustering.writer.memberships import save_moves
from clustering.writer.memory import Memory
from clustering.writer.revisions import analyse_stories


def review_grown(memory: Memory, placed: Outcome, last_cluster_id: int) -> None:
    """Call this once the batch is stored. A cluster whose stories an editor has placed is left as it is."""
    detector = memory.detector
    if not (due := due_for_review(detector, placed)):
        return
    corrected = Membership.objects.filter(cluster__in=due, main=True, story__keep_together__isnull=False)
    if not (due := sorted(set(due).difference(corrected.values_list("cluster", flat=True)))):
        return
    stories = [story for cluster in due for story in detector.pool.stories_of(cluster)]
    outcome = review(detector, due, analyse_stories(stories), last_cluster_id + 1)
    with transaction.atomic():
        advance_generation(memory.generation, last_cluster_id + len(outcome.opened))
        save_clusters(memory, outcome, {}, save_moves(outcome))
        memory.log_change(outcome.touched, b"")
