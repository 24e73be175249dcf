"""Stories and clusters as the API shows them."""

from collections.abc import Collection
from datetime import datetime

from pydantic import BaseModel, Field

from clustering.models import Cluster
from organizer.reading.cluster_json import clusters_json
from organizer.visibility.clusters import VisibleCluster
from scraper.models import Story

PARENT_TOPIC = "The storyline that the topic is in, or the topic's own id if it is in none."


class ClusterSummary(BaseModel):
    """The stories on one event."""

    id: int
    headline: str
    extract: str
    extract_source: str
    terms: list[str]
    language: str
    topic: int
    parent_topic: int = Field(description=PARENT_TOPIC)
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


def summarise(clusters: Collection[Cluster | VisibleCluster]) -> dict[int, ClusterSummary]:
    """By id, in the order given."""
    return {pk: ClusterSummary(**fields) for pk, fields in clusters_json(clusters).items()}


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
