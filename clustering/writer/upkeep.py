"""Work that comes before any story is placed: stale clusters, and state stored in another format."""

from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction

from clustering.changes import changing_clusters, writer_state
from clustering.engine.detection.outcome import Outcome
from clustering.engine.format import FORMAT
from clustering.engine.text.frequencies import Frequencies
from clustering.models import (
    IS_LIVE_SQL,
    Centroid,
    Change,
    Checkpoint,
    Cluster,
    StaleCluster,
    TopicCentroid,
    WriterState,
)
from clustering.search.index import rebuild_index
from clustering.writer.clusters import save_clusters
from clustering.writer.lease import advance_generation
from clustering.writer.memory import Memory
from clustering.writer.revisions import analyse_stories, read_originals

_STALE_AT_ONCE = 200


def adopt_format() -> None:
    """Throw away what an older engine stored, and have every cluster rebuilt from its stories."""
    with changing_clusters():
        state = writer_state()
        if state.format > FORMAT:
            raise ImproperlyConfigured("These clusters were stored by a newer version of Event Organizer. Upgrade it.")
        if state.format == FORMAT:
            return
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO clustering_stalecluster (cluster_id)"
                f" SELECT id FROM clustering_cluster WHERE {IS_LIVE_SQL} ON CONFLICT DO NOTHING"
            )
        for model in (Centroid, TopicCentroid, Change, Checkpoint):
            model.objects.all().delete()
        Checkpoint.objects.create(generation=state.generation, counts=Frequencies().to_bytes())
        if state.format:
            rebuild_index()
        WriterState.objects.update(format=FORMAT)


def rebuild_stale(memory: Memory, last_cluster_id: int) -> bool:
    """Rebuild the centroids, terms and headlines of some stale clusters. Returns False if there were none."""
    stale = list(StaleCluster.objects.order_by("pk").values_list("pk", flat=True)[:_STALE_AT_ONCE])
    if not stale:
        return False
    detector = memory.detector
    members = {cluster: analyse_stories(stories) for cluster, stories in read_originals(stale).items()}
    # A cluster without a centroid may date from an older format, whose term counts were discarded. So it is counted.
    known = set(Centroid.objects.filter(pk__in=stale).values_list("pk", flat=True))
    uncounted = [analysis for cluster, analysis in members.items() if cluster not in known]
    counted = detector.frequencies.count(*uncounted) if uncounted else b""
    detector.pool.remove(stale)
    for cluster, analysis in members.items():
        detector.rebuild(cluster, analysis)
    with transaction.atomic():
        advance_generation(memory.generation, last_cluster_id)
        StaleCluster.objects.filter(pk__in=stale).delete()
        Centroid.objects.filter(pk__in=set(stale).difference(members)).delete()
        # An extract may come from a story that has left the cluster. Clearing this has it chosen again.
        Cluster.objects.filter(pk__in=members).update(headline_story=None)
        save_clusters(memory, Outcome(changed=sorted(members)), {}, {})
        memory.log_change(stale, counted)
    return True
