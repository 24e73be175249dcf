"""Rebuilds the clusters whose stories changed outside the engine. This comes before any story is placed."""

import logging
from itertools import accumulate

from django.db import transaction

from clustering.engine.detection.outcome import Outcome
from clustering.engine.text.analysis import Analysis
from clustering.models import Centroid, Cluster, StaleCluster
from clustering.writer.clusters import save_clusters
from clustering.writer.faults import StoryError, blaming_stories, check_engine
from clustering.writer.intact import release_intact
from clustering.writer.lease import advance_generation
from clustering.writer.memory import Memory
from clustering.writer.revisions import analyse_stories, read_originals

logger = logging.getLogger(__name__)

_CLUSTERS_AT_ONCE = 200
_STORIES_AT_ONCE = 2000


def has_many_stale() -> bool:
    """Whether it takes more than one call of `rebuild_stale` to rebuild them all."""
    return StaleCluster.objects.count() > len(_next_stale())


def rebuild_stale(memory: Memory, last_cluster_id: int) -> bool:
    """Rebuild the centroids, terms and headlines of some stale clusters. Returns False if there were none."""
    stale = _next_stale()
    if not stale:
        return False
    if not (stale := sorted(set(stale) - release_intact(memory, stale, last_cluster_id))):
        return True
    detector = memory.detector
    members = _analyse_clusters(stale)
    # A cluster without a centroid may date from an older format, whose term counts were discarded. So it is counted.
    known = set(Centroid.objects.filter(pk__in=stale).values_list("pk", flat=True))
    uncounted = [analysis for cluster, analysis in members.items() if cluster not in known]
    counted = detector.frequencies.count(*uncounted) if uncounted else b""
    detector.pool.remove(stale)
    for cluster, analysis in members.items():
        detector.rebuild(cluster, analysis)
    with transaction.atomic():
        advance_generation(memory.generation, last_cluster_id)
        # No topics are merged over a correction, since undoing it could not part them again.
        regroup = StaleCluster.objects.filter(pk__in=stale, regroup=True).exists()
        StaleCluster.objects.filter(pk__in=stale).delete()
        Centroid.objects.filter(pk__in=set(stale).difference(members)).delete()
        # An extract may come from a story that has left the cluster. Clearing this has it chosen again.
        Cluster.objects.filter(pk__in=members).update(headline_story=None)
        save_clusters(memory, Outcome(changed=sorted(members)), {}, {}, rebuilding=True, settle_topics=regroup)
        memory.log_change(stale, counted)
    return True


def _next_stale() -> list[int]:
    sizes = dict(StaleCluster.objects.order_by("pk").values_list("pk", "cluster__story_count")[:_CLUSTERS_AT_ONCE])
    stories_before = accumulate(sizes.values(), initial=0)
    return [cluster for cluster, before in zip(sizes, stories_before, strict=False) if before < _STORIES_AT_ONCE]


def _analyse_clusters(cluster_ids: list[int]) -> dict[int, Analysis]:
    """A cluster with a story that cannot be analysed is left out, so that it holds up no other."""
    analyses = {}
    for cluster, stories in read_originals(cluster_ids).items():
        try:
            with blaming_stories():
                analyses[cluster] = analyse_stories(stories)
        except StoryError:
            check_engine()
            logger.exception("Cluster %d could not be rebuilt, and takes no new stories", cluster)
    return analyses
