"""Corrections of whole clusters."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.former_summaries import automatic_headline, save_summaries
from clustering.corrections.history import Edit, active_corrections, correcting, require_latest, require_unchanged
from clustering.corrections.lookups import checked_name, require_live_cluster
from clustering.corrections.models import Correction
from clustering.corrections.transfers import keep_together, transfer
from clustering.corrections.wording import quoted
from clustering.models import Cluster
from clustering.topics.summaries import summarise_topics

Kind = Correction.Kind


def merge_clusters(author: User, cluster_id: int, target_id: int) -> Correction:
    """The target keeps its id, its topic and any name that an editor gave it. The other's address leads to it."""
    with correcting(author, Kind.MERGE_CLUSTERS) as edit:
        absorbed, target = require_live_cluster(cluster_id), require_live_cluster(target_id)
        if absorbed == target:
            raise CorrectionError("Choose another cluster to merge with.")
        edit.correction.summary = f"Merged {quoted(absorbed)} into {quoted(target)}"
        edit.correction.cluster = target
        transfer(edit, dict.fromkeys(absorbed.memberships.all(), target))
        keep_together(edit.changed)
    return edit.correction


def rename_cluster(author: User, cluster_id: int, name: str, seen: int | None = None) -> Correction:
    """An empty name lets the engine choose the headline again."""
    with correcting(author, Kind.RENAME_CLUSTER) as edit:
        cluster, name = require_live_cluster(cluster_id), checked_name(name)
        require_unchanged(seen, _renames(cluster), "This cluster has meanwhile been renamed.")
        before = cluster.headline if cluster.renamed else ""
        if name == before:
            raise CorrectionError("It has that name already." if name else "Its headline is automatic already.")
        edit.correction.summary = (
            f"Renamed {quoted(cluster)} to {quoted(name)}" if name else f"Gave {quoted(cluster)} an automatic headline"
        )
        edit.correction.cluster, edit.correction.details = cluster, {"before": before, "after": name}
        edit.correction.clusters.add(cluster)
        save_summaries(edit, [cluster.pk])
        _set_name(cluster, name)
    return edit.correction


def undo_rename_cluster(edit: Edit) -> None:
    correction, cluster = edit.correction, edit.correction.cluster
    if cluster is None:
        raise ConflictError("The cluster has been deleted with its stories.")
    require_latest(correction, _renames(cluster))
    _set_name(cluster, correction.details["before"])
    # When the engine merges a named cluster, the survivor takes the name.
    survivor = cluster.survivor
    if not cluster.is_live and survivor.renamed and survivor.headline == correction.details["after"]:
        _set_name(survivor, correction.details["before"])


def _renames(cluster: Cluster) -> QuerySet[Correction]:
    return active_corrections().filter(kind=Kind.RENAME_CLUSTER, cluster=cluster)


def _set_name(cluster: Cluster, name: str) -> None:
    cluster.headline, cluster.renamed = name or automatic_headline(cluster), bool(name)
    cluster.save(update_fields=["headline", "renamed"])
    # A topic of one cluster goes by its headline.
    summarise_topics([cluster.topic_id])
