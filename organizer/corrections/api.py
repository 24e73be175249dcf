"""The API for corrections. Each route is named after its function, and its body's fields after the arguments."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from clustering.corrections import clusters, links, stories, storylines, topics
from clustering.corrections.history import list_corrections
from clustering.corrections.models import Correction
from clustering.corrections.suggestions import similar_clusters
from clustering.corrections.undo import undo_correction
from clustering.models import Link
from organizer.api.access import EDITORS
from organizer.api.error_schema import MAY_CONFLICT
from organizer.api.inputs import Body, Id, Ids, Text, spelled_out
from organizer.api.paging import Page, Paging, take_items, take_rows
from organizer.reading.access import cluster_or_404
from organizer.reading.schemas import PARENT_TOPIC, ClusterSummary, summarise
from organizer.web.access import SignedInRequest

router = Router(tags=["Corrections"], auth=EDITORS)

Seen = Annotated[
    int | None,
    Field(ge=0, lt=2**63, description="The latest correction that you know of. A later rival one then gives 409."),
]


class StoriesOfCluster(Body):
    cluster_id: Id
    story_ids: Ids


class Move(StoriesOfCluster):
    target_id: Id


class Addition(Body):
    story_ids: Ids
    target_id: Id


class Split(StoriesOfCluster):
    name: Text = ""


class NewCluster(Body):
    story_ids: Ids
    name: Text = ""
    seen: Seen = None


class Merge(Body):
    cluster_id: Id
    target_id: Id


class ClusterName(Body):
    cluster_id: Id
    name: Text
    seen: Seen = None


class TopicMove(Body):
    cluster_id: Id
    topic_id: Id
    seen: Seen = None


class NewTopic(Body):
    name: Text = ""
    cluster_ids: Ids = []
    seen: Seen = None


class TopicName(Body):
    topic_id: Id
    name: Text
    seen: Seen = None


class StorylineMove(Body):
    topic_id: Id
    parent_id: Id | None
    seen: Seen = None


class NewStoryline(Body):
    topic_id: Id
    name: Text = ""
    seen: Seen = None


class LinkEnds(Body):
    cluster_id: Id
    other_id: Id
    kind: Annotated[Link.Kind, spelled_out(Link.Kind)]


class NewLink(LinkEnds):
    note: Text = ""


class HistoryQuery(Paging):
    cluster: Id | None = None


class CorrectionDetail(BaseModel):
    id: int
    kind: Annotated[Correction.Kind, spelled_out(Correction.Kind)]
    summary: str
    author: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    cluster: int | None = Field(description="Where the result is, such as the new cluster of a split.")
    topic: int | None
    parent_topic: int | None = Field(description=PARENT_TOPIC)


BODIES: dict[Callable[..., Correction], type[Body]] = {
    stories.remove_stories: StoriesOfCluster,
    stories.move_stories: Move,
    stories.add_stories: Addition,
    stories.split_cluster: Split,
    stories.create_cluster: NewCluster,
    clusters.merge_clusters: Merge,
    clusters.rename_cluster: ClusterName,
    topics.move_cluster: TopicMove,
    topics.create_topic: NewTopic,
    topics.rename_topic: TopicName,
    storylines.move_topic: StorylineMove,
    storylines.create_storyline: NewStoryline,
    links.add_link: NewLink,
    links.remove_link: LinkEnds,
}


@router.get("/corrections", response=Page[CorrectionDetail])
def read_history(request: HttpRequest, query: Query[HistoryQuery]) -> Page[CorrectionDetail]:
    history = list_corrections(query.cluster).select_related("topic__merged_into")
    page, following = take_rows(request, history, query)
    return Page[CorrectionDetail](items=[_describe(correction) for correction in page], next=following)


@router.post("/corrections/{int:correction_id}/undo", response=CorrectionDetail, openapi_extra=MAY_CONFLICT)
def undo(request: SignedInRequest, correction_id: int) -> CorrectionDetail:
    return _describe(undo_correction(request.user, correction_id))


@router.get("/clusters/{int:cluster_id}/similar", response=Page[ClusterSummary])
def suggest_merges(request: HttpRequest, cluster_id: int, paging: Query[Paging]) -> Page[ClusterSummary]:
    page, following = take_items(request, similar_clusters(cluster_or_404(cluster_id)), paging)
    summaries = summarise([suggestion.cluster for suggestion in page])
    return Page[ClusterSummary](items=list(summaries.values()), next=following)


def _add_route(correct: Callable[..., Correction], body_class: type[Body]) -> None:
    def route(request: SignedInRequest, body: Body) -> CorrectionDetail:
        return _describe(correct(request.user, **dict(body)))

    route.__name__, route.__doc__, route.__annotations__["body"] = correct.__name__, correct.__doc__, body_class
    router.post(f"/corrections/{correct.__name__}", response={201: CorrectionDetail}, openapi_extra=MAY_CONFLICT)(route)


def _describe(correction: Correction) -> CorrectionDetail:
    return CorrectionDetail(
        id=correction.pk,
        kind=Correction.Kind(correction.kind),
        summary=correction.summary,
        author=correction.author_name,
        made_at=correction.made_at,
        undone_by=correction.undoer_name if correction.undone_at else None,
        undone_at=correction.undone_at,
        cluster=correction.cluster_id,
        topic=correction.topic_id,
        parent_topic=correction.topic.survivor.parent_topic if correction.topic else None,
    )


for function, fields in BODIES.items():
    _add_route(function, fields)
