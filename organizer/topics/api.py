from datetime import datetime
from typing import Annotated

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import BaseModel, Field

from clustering.engine.topics.subjects import SUBJECTS
from clustering.links import links_of
from clustering.models import Cluster, Link, Topic
from organizer.api.access import SHARED_NEWS
from organizer.api.inputs import spelled_out
from organizer.api.paging import Page, Paging, take_items, take_rows
from organizer.reading.access import cluster_or_404
from organizer.reading.schemas import PARENT_TOPIC, ClusterSummary, summarise

router = Router(tags=["Topics and links"], auth=SHARED_NEWS)


class TopicQuery(Paging):
    running: bool = Field(False, description="Only what the Topics page lists, in its order.")
    subject: str = Field("", description=f"One of {', '.join(SUBJECTS)}.")


class TopicDetail(BaseModel):
    id: int
    name: str
    subject: str
    is_parent: bool = Field(description="Whether it is a storyline, which holds other topics.")
    parent_topic: int = Field(description=PARENT_TOPIC)
    cluster_count: int
    first_published: datetime
    last_published: datetime


class ClusterLink(BaseModel):
    kind: Annotated[Link.Kind, spelled_out(Link.Kind)] = Field(
        description="What `cluster` is to the one that you asked about."
    )
    label: str
    evidence: str
    by_editor: bool
    cluster: ClusterSummary


@router.get("/topics", response=Page[TopicDetail])
def list_topics(request: HttpRequest, query: Query[TopicQuery]) -> Page[TopicDetail]:
    """The last opened come first or, within a subject, the last active."""
    topics, order = Topic.objects.filter(cluster_count__gt=0), "-id"
    if query.subject:
        if query.subject not in SUBJECTS:
            raise ValidationError({"subject": f"Choose one of {', '.join(SUBJECTS)}."})
        topics, order = topics.filter(subject=query.subject), "-last_published"
    if query.running:
        topics, order = topics.filter(cluster_count__gt=1, parent=None), "-rank"
    page, following = take_rows(request, topics, query, order)
    return Page[TopicDetail](items=[_describe(topic) for topic in page], next=following)


@router.get("/topics/{int:topic_id}", response=TopicDetail)
def read_topic(request: HttpRequest, topic_id: int) -> TopicDetail:
    """The id of a merged topic gives the topic that it is now part of."""
    return _describe(get_object_or_404(Topic, pk=topic_id).survivor)


@router.get("/topics/{int:topic_id}/topics", response=Page[TopicDetail])
def list_storyline_topics(request: HttpRequest, topic_id: int, paging: Query[Paging]) -> Page[TopicDetail]:
    """A storyline's topics, the last to begin first. Any other topic has none."""
    topics = get_object_or_404(Topic, pk=topic_id).survivor.children.filter(cluster_count__gt=0)
    page, following = take_rows(request, topics, paging, "-first_published")
    return Page[TopicDetail](items=[_describe(topic) for topic in page], next=following)


@router.get("/topics/{int:topic_id}/clusters", response=Page[ClusterSummary])
def list_topic_clusters(request: HttpRequest, topic_id: int, paging: Query[Paging]) -> Page[ClusterSummary]:
    """The thread through time, latest event first. A storyline gives the clusters of all its topics."""
    clusters = Cluster.objects.listed().under([get_object_or_404(Topic, pk=topic_id).survivor_id])
    page, following = take_rows(request, clusters, paging, "-first_published")
    return Page[ClusterSummary](items=list(summarise(page).values()), next=following)


@router.get("/clusters/{int:cluster_id}/links", response=Page[ClusterLink])
def list_links(request: HttpRequest, cluster_id: int, paging: Query[Paging]) -> Page[ClusterLink]:
    page, following = take_items(request, links_of(cluster_or_404(cluster_id)), paging)
    summaries = summarise([link.cluster for link in page])
    links = [
        ClusterLink(
            kind=link.kind,
            label=link.label,
            evidence=link.evidence,
            by_editor=link.link_id is not None,
            cluster=summaries[link.cluster.pk],
        )
        for link in page
    ]
    return Page[ClusterLink](items=links, next=following)


def _describe(topic: Topic) -> TopicDetail:
    return TopicDetail.model_validate(topic, from_attributes=True)
