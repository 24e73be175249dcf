from ninja import Router
from pydantic import BaseModel, Field

from clustering.models import Cluster
from organizer.api.inputs import Body, Ids, Text, find_all
from organizer.models import Profile
from organizer.profiles.access import own_profile
from organizer.profiles.schemas import ProfileDetail, describe_profile
from organizer.profiles.verdicts import verdicts_of
from organizer.trackers import editing
from organizer.trackers.access import own_tracker
from organizer.trackers.breadth import matches_by_breadth
from organizer.web.access import SignedInRequest
from scraper.models import Story

router = Router(tags=["Tracking"])


class Examples(Body):
    cluster_ids: Ids = []
    story_ids: Ids = []

    def clusters(self) -> list[Cluster]:
        return find_all(Cluster.objects.all(), self.cluster_ids)

    def stories(self) -> list[Story]:
        return find_all(Story.objects.all(), self.story_ids)


class NewTracker(Examples):
    name: Text = ""


class Verdict(Examples):
    relevant: bool | None = Field(description="Null takes an earlier verdict back.")


class NewBreadth(Body):
    breadth: Profile.Breadth = Field(description="From narrow to broad.")


class Feedback(BaseModel):
    relevant: list[int] = Field(description="Story ids, the seeds among them.")
    rejected: list[int]


class BreadthPreview(BaseModel):
    clusters: dict[str, list[int]] = Field(description="For each breadth, the ids that it would follow, surest first.")


@router.post("/trackers", response={201: ProfileDetail})
def start_tracker(request: SignedInRequest, body: NewTracker) -> ProfileDetail:
    """A profile that follows whatever these clusters and stories are about. It is then under `/profiles`."""
    tracker = editing.start_tracker(request.user, clusters=body.clusters(), stories=body.stories(), name=body.name)
    return describe_profile(tracker)


@router.post("/profiles/{int:profile_id}/feedback", response=ProfileDetail)
def give_feedback(request: SignedInRequest, profile_id: int, body: Verdict) -> ProfileDetail:
    """The tracker is retrained at once, and its last update is redone."""
    tracker = own_profile(request.user, profile_id)
    editing.give_feedback(tracker, body.relevant, clusters=body.clusters(), stories=body.stories())
    return describe_profile(tracker)


@router.get("/profiles/{int:profile_id}/feedback", response=Feedback)
def read_feedback(request: SignedInRequest, profile_id: int) -> Feedback:
    verdicts = verdicts_of(own_tracker(request.user, profile_id))
    relevant, rejected = ([story for stories in side.values() for story in stories] for side in verdicts)
    return Feedback(relevant=relevant, rejected=rejected)


@router.get("/profiles/{int:profile_id}/breadth", response=BreadthPreview)
def preview_breadths(request: SignedInRequest, profile_id: int) -> BreadthPreview:
    matches = matches_by_breadth(own_tracker(request.user, profile_id))
    return BreadthPreview(clusters={str(breadth): cluster_ids for breadth, cluster_ids in matches.items()})


@router.put("/profiles/{int:profile_id}/breadth", response=ProfileDetail)
def set_breadth(request: SignedInRequest, profile_id: int, body: NewBreadth) -> ProfileDetail:
    tracker = own_tracker(request.user, profile_id)
    editing.set_breadth(tracker, body.breadth)
    return describe_profile(tracker)
