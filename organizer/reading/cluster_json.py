"""A cluster as JSON, for the API and webhooks. It is a plain dict so that workers need not load pydantic."""

from collections.abc import Collection
from typing import Any

from clustering.lookups import parent_topics
from clustering.models import Cluster
from organizer.visibility.clusters import VisibleCluster


def clusters_json(clusters: Collection[Cluster | VisibleCluster]) -> dict[int, dict[str, Any]]:
    """By id, in the order given."""
    parents = parent_topics(cluster.topic_id for cluster in clusters)
    return {cluster.pk: _cluster_json(cluster, parents[cluster.topic_id]) for cluster in clusters}


def _cluster_json(cluster: Cluster | VisibleCluster, parent_topic: int) -> dict[str, Any]:
    return {
        "id": cluster.pk,
        "headline": cluster.headline,
        "extract": cluster.extract,
        "extract_source": cluster.extract_outlet,
        "terms": cluster.terms,
        "language": cluster.language,
        "topic": cluster.topic_id,
        "parent_topic": parent_topic,
        "leading_sources": cluster.leading_outlets,
        "source_count": cluster.outlet_count,
        "story_count": cluster.story_count,
        "reprint_count": cluster.reprint_count,
        "first_published": cluster.first_published,
        "last_published": cluster.last_published,
    }
