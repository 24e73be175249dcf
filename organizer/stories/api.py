from typing import Annotated, Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from organizer.api.access import EDITORS, SHARED_NEWS
from organizer.api.inputs import Id, Text
from organizer.api.paging import Page, Paging, take_rows
from organizer.models import PostedBatch
from organizer.reading.access import cluster_or_404
from organizer.stories.batches import MOST_STORIES, read_batch
from organizer.stories.detection import Detection, read_detections, remember_batch, wait_until_clustered
from organizer.stories.schemas import StoryDetail, describe_stories
from organizer.web.access import SignedInRequest
from organizer.web.addresses import absolute_url
from scraper.models import Story
from scraper.stories.store import store_imported

router = Router(tags=["Stories"])


class StoryQuery(Paging):
    order: Literal["newest", "oldest"] = Field("newest", description="By when they were stored.")
    after: Id | None = Field(None, description="Only those stored after the story with this id.")
    cluster: Id | None = None
    source: Text = Field("", description="An outlet's exact name.")


class Patience(BaseModel):
    wait: Annotated[float, Field(ge=0, le=50, description="Seconds to wait for clustering, 50 at most.")] = 20


class Posting(Patience):
    column: list[Text] = Field([], description="The column that holds a field, as in `published=when`.")


class Detections(BaseModel):
    stories: list[Detection] = Field(description="In the order posted.")
    url: str | None = Field(None, description="With status 202, where to ask again.")


POSTED_STORY = {
    "type": "object",
    "properties": {
        name: {"type": "string"} for name in ("title", "text", "id", "url", "published", "source", "language")
    },
}
BATCH = {
    "type": "object",
    "properties": {"stories": {"type": "array", "items": POSTED_STORY, "maxItems": MOST_STORIES}},
    "required": ["stories"],
}


@router.get("/stories", auth=SHARED_NEWS, response=Page[StoryDetail])
def list_stories(request: HttpRequest, query: Query[StoryQuery]) -> Page[StoryDetail]:
    stories = Story.objects.filter(pk__gt=query.after or 0)
    if query.cluster:
        stories = stories.filter(pk__in=cluster_or_404(query.cluster).memberships.values("story"))
    if query.source:
        stories = stories.filter(outlet=query.source)
    page, following = take_rows(request, stories, query, "-id" if query.order == "newest" else "id")
    return Page[StoryDetail](items=describe_stories(request, page), next=following)


@router.get("/stories/{int:story_id}", auth=SHARED_NEWS, response=StoryDetail)
def read_story(request: HttpRequest, story_id: int) -> StoryDetail:
    return describe_stories(request, [get_object_or_404(Story, pk=story_id)])[0]


@router.post(
    "/stories",
    auth=EDITORS,
    response={200: Detections, 202: Detections},
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": {"schema": BATCH}}}},
)
def detect_events(request: SignedInRequest, response: HttpResponse, query: Query[Posting]) -> Status[Detections]:
    """Add up to 1,000 stories to the shared archive, and learn each one's cluster. Sending them again adds nothing.

    Each has `title` or `text`, and may have `id`, `url`, `published`, `source` and `language`.
    """
    story_ids = store_imported(read_batch(request, query.column), live=True)
    return _answer(request, response, PostedBatch(story_ids=story_ids), query.wait)


@router.get("/batches/{int:batch_id}", auth=EDITORS, response={200: Detections, 202: Detections})
def read_batch_result(
    request: SignedInRequest, response: HttpResponse, batch_id: int, query: Query[Patience]
) -> Status[Detections]:
    """Ask again about a batch of yours that was answered with 202, for up to seven days."""
    return _answer(request, response, get_object_or_404(request.user.posted_batches, pk=batch_id), query.wait)


def _answer(request: SignedInRequest, response: HttpResponse, batch: PostedBatch, wait: float) -> Status[Detections]:
    wait_until_clustered(batch.story_ids, wait)
    detections = read_detections(batch.story_ids)
    if all(detection.state != "pending" for detection in detections):
        return Status(200, Detections(stories=detections, url=None))
    batch_id = batch.pk or remember_batch(request.user, batch.story_ids).pk
    response["Location"] = absolute_url(reverse("api", args=[f"batches/{batch_id}"]), request)
    response["Retry-After"] = "1"
    return Status(202, Detections(stories=detections, url=response["Location"]))
