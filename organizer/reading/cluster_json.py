"""A cluster as JSON, for the API and webhooks. It is a plain dict so that workers need not load pydantic."""

from typing import Any

from clustering.models import Cluster
from organizer.visibility.clusters import VisibleCluster


def cluster_json(cluster: Cluster | VisibleCluster) -> dict[str, Any]:
    return {
        "id": cluster.pk,
        "headline": cluster.headline,
        "extract": cluster.extract,
        "extract_source": cluster.extract_outlet,
        "terms": cluster.terms,
        "language": cluster.language,
        "topic": cluster.topic_id,
        "leading_sources": cluster.leading_outlets,
        "source_count": cluster.outlet_count,
        "story_count": cluster.story_count,
        "reprint_count": cluster.reprint_count,
        "first_published": cluster.first_published,
        "last_published": cluster.last_published,
    }
