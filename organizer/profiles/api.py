from typing import Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from organizer.api.inputs import Body, Text, filled_form
from organizer.api.paging import Page, Paging, take_rows
from organizer.models import Profile
from organizer.profiles import updates
from organizer.profiles.access import own_profile
from organizer.profiles.display import past_entries
from organizer.profiles.forms import ProfileForm
from organizer.profiles.schemas import (
    PastUpdate,
    ProfileCluster,
    ProfileDetail,
    ProfileSummary,
    describe_entries,
    describe_profile,
    summarise_profile,
    summarise_update,
)
from organizer.reading.access import cluster_or_404
from organizer.visibility.mutes import own_mutes
from organizer.web.access import SignedInRequest

router = Router(tags=["Profiles"])


class ProfileChange(Body):
    query: Text | None = None
    name: Text | None = Field(None, description="By default, the query.")
    size: int | None = Field(None, description="How many clusters it shows: 10 by default, 100 at most.")
    freshness: Profile.Freshness | None = Field(None, description="How much it prefers recent clusters.")


class NewProfile(ProfileChange):
    query: Text


class Place(Body):
    place: Literal["pinned", "hidden", "ranked"]


class PastUpdateDetail(PastUpdate):
    clusters: list[ProfileCluster]


@router.get("/profiles", response=Page[ProfileSummary])
def list_profiles(request: SignedInRequest, paging: Query[Paging]) -> Page[ProfileSummary]:
    page, following = take_rows(request, request.user.profiles.all(), paging, "id")
    return Page[ProfileSummary](items=[summarise_profile(profile) for profile in page], next=following)


@router.post("/profiles", response={201: ProfileDetail})
def create_profile(request: SignedInRequest, body: NewProfile) -> ProfileDetail:
    """Its first clusters are all `kept`."""
    form = filled_form(ProfileForm, Profile(owner=request.user), body.given())
    return describe_profile(updates.create_profile(form.instance))


@router.get("/profiles/{int:profile_id}", response=ProfileDetail)
def read_profile(request: SignedInRequest, profile_id: int) -> ProfileDetail:
    """As of its last update. Reading changes nothing."""
    return describe_profile(own_profile(request.user, profile_id))


@router.patch("/profiles/{int:profile_id}", response=ProfileDetail)
def change_profile(request: SignedInRequest, profile_id: int, body: ProfileChange) -> ProfileDetail:
    """Changing anything but the name also updates it."""
    form = filled_form(ProfileForm, own_profile(request.user, profile_id), body.given())
    return describe_profile(updates.save_edits(form))


@router.delete("/profiles/{int:profile_id}", response={204: None})
def delete_profile(request: SignedInRequest, profile_id: int) -> None:
    own_profile(request.user, profile_id).delete()


@router.post("/profiles/{int:profile_id}/update", response=ProfileDetail)
def update_profile(request: SignedInRequest, profile_id: int) -> ProfileDetail:
    """Rank again, and mark each cluster `new`, `kept` or `dropped` against the update before."""
    profile = own_profile(request.user, profile_id)
    updates.update_profile(profile)
    return describe_profile(profile)


@router.post("/profiles/{int:profile_id}/duplicate", response={201: ProfileDetail})
def duplicate_profile(request: SignedInRequest, profile_id: int) -> ProfileDetail:
    return describe_profile(updates.duplicate_profile(own_profile(request.user, profile_id)))


@router.put("/profiles/{int:profile_id}/clusters/{int:cluster_id}", response=ProfileDetail)
def pin_or_hide_cluster(request: SignedInRequest, profile_id: int, cluster_id: int, body: Place) -> ProfileDetail:
    profile = own_profile(request.user, profile_id)
    updates.change_place(profile, cluster_or_404(cluster_id), None if body.place == "ranked" else body.place)
    return describe_profile(profile)


@router.get("/profiles/{int:profile_id}/updates", response=Page[PastUpdate])
def list_past_updates(request: SignedInRequest, profile_id: int, paging: Query[Paging]) -> Page[PastUpdate]:
    page, following = take_rows(request, own_profile(request.user, profile_id).snapshots.all(), paging)
    return Page[PastUpdate](items=[summarise_update(snapshot) for snapshot in page], next=following)


@router.get("/profiles/{int:profile_id}/updates/{int:update_id}", response=PastUpdateDetail)
def read_past_update(request: SignedInRequest, profile_id: int, update_id: int) -> PastUpdateDetail:
    snapshot = get_object_or_404(own_profile(request.user, profile_id).snapshots, pk=update_id)
    clusters = describe_entries(past_entries(snapshot, own_mutes(request)))
    return PastUpdateDetail(**dict(summarise_update(snapshot)), clusters=clusters)
