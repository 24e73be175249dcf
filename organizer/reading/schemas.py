"""Stories and clusters as the API shows them."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from pydantic import BaseModel, Field

from clustering.models import Cluster
from scraper.models import Story


class ClusterSummary(BaseModel):
    """The stories on one event."""

    id: int
    headline: str
    extract: str
    extract_source: str
    terms: list[str]
    language: str
    topic: int
    leading_sources: list[str]
    source_count: int = Field(description="Independent outlets: reprints do not count.")
    story_count: int
    reprint_count: int
    first_published: datetime
    last_published: datetime


class StoryHeading(BaseModel):
    id: int
    imported_id: str | None = Field(description="The `id` that it was imported or posted with.")
    url: str | None
    title: str
    source: str | None
    author: str | None
    language: str | None
    published: datetime


def live_cluster(cluster_id: int) -> Cluster:
    """The cluster, or the one that it was merged into."""
    cluster = get_object_or_404(Cluster.objects.select_related("merged_into"), pk=cluster_id)
    return cluster.merged_into or cluster


def summarise(cluster: Cluster) -> ClusterSummary:
    return ClusterSummary(
        id=cluster.pk,
        headline=cluster.headline,
        extract=cluster.extract,
        extract_source=cluster.extract_outlet,
        terms=cluster.terms,
        language=cluster.language,
        topic=cluster.topic_id,
        leading_sources=cluster.leading_outlets,
        source_count=cluster.outlet_count,
        story_count=cluster.story_count,
        reprint_count=cluster.reprint_count,
        first_published=cluster.first_published,
        last_published=cluster.last_published,
    )


def heading_of(story: Story) -> StoryHeading:
    return StoryHeading(
        id=story.pk,
        imported_id=story.imported_id or None,
        url=story.url or None,
        title=story.title,
        source=story.outlet or None,
        author=story.author or None,
        language=story.language or None,
        published=story.published,
    )
