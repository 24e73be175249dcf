from django.shortcuts import get_object_or_404

from clustering.models import Cluster


def cluster_or_404(cluster_id: int | None) -> Cluster:
    """The id of a merged cluster gives the cluster that it is now part of."""
    return get_object_or_404(Cluster, pk=cluster_id).survivor
