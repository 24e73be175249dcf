"""Has state that was stored in another format, or with other libraries, rebuilt from the stories."""

from django.core.exceptions import ImproperlyConfigured

from clustering.changes import changing_clusters, writer_state
from clustering.engine.format import FORMAT
from clustering.engine.text.versions import text_versions
from clustering.models import IS_LIVE_SQL, Centroid, Change, Checkpoint, StaleCluster, TopicCentroid, WriterState
from clustering.search.index import rebuild_index
from scraper.database.raw_sql import run_sql
from scraper.models import Arrival
lazy from clustering.engine.text.frequencies import Frequencies


def is_outdated() -> bool:
    """Whether there is stored state, and this program's terms may differ from those in it."""
    state = WriterState.objects.filter(format__gt=0).first()
    return state is not None and not _is_current(state)


def adopt_format() -> None:
    """Throw away what another engine stored, index the stories afresh, and queue every cluster to be rebuilt."""
    if _is_current(writer_state()):
        return
    with changing_clusters():
        state = writer_state()
        if state.format > FORMAT:
            raise ImproperlyConfigured("These clusters were stored by a newer version of Event Organizer. Upgrade it.")
        if _is_current(state):
            return
        run_sql(
            "INSERT INTO clustering_stalecluster (cluster_id)"
            f" SELECT id FROM clustering_cluster WHERE {IS_LIVE_SQL} ON CONFLICT DO NOTHING"
        )
        StaleCluster.objects.update(regroup=True)
        for model in (Centroid, TopicCentroid, Change, Checkpoint):
            model.objects.all().delete()
        Checkpoint.objects.create(generation=state.generation, counts=Frequencies().to_bytes())
        if state.format:
            rebuild_index()
            # This engine may cope with the stories that the other set aside.
            Arrival.objects.exclude(error="").update(error="")
        WriterState.objects.update(format=FORMAT, text_versions=text_versions())


def _is_current(state: WriterState) -> bool:
    return (state.format, state.text_versions) == (FORMAT, text_versions())
