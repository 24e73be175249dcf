"""Profiles as the API shows them."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from organizer.api.inputs import spelled_out
from organizer.models import Profile, Snapshot, SnapshotEntry
from organizer.models.profiles import MOST_COUNTED
from organizer.profiles.display import VisibleEntry, visible_entries
from organizer.profiles.placements import placements_of
from organizer.reading.schemas import ClusterSummary, summarise
from organizer.visibility.mutes import Mutes


class ProfileSummary(BaseModel):
    id: int
    name: str
    query: str = Field(description="Empty for a tracker.")
    size: int
    freshness: Profile.Freshness
    breadth: int = Field(description="A tracker's, from -2 (narrow) to 2 (broad).")
    terms: list[str] = Field(description="The words that a tracker follows.")
    waiting: int = Field(description="How many clusters an update would mark.")


class ProfileCluster(ClusterSummary):
    state: Annotated[SnapshotEntry.State, spelled_out(SnapshotEntry.State)]
    dropped_because: SnapshotEntry.Reason | None
    new_stories: int = Field(description="How many a kept cluster gained since the update before.")
    pinned: bool


class ProfileDetail(ProfileSummary):
    updated_at: datetime
    clusters: list[ProfileCluster] = Field(description="Pinned ones first and dropped ones last.")
    hidden: list[int]


class PastUpdate(BaseModel):
    id: int
    updated_at: datetime
    matched: int = Field(description=f"How many clusters matched, counted up to {MOST_COUNTED:,}.")


def summarise_profile(profile: Profile) -> ProfileSummary:
    return ProfileSummary.model_validate(profile, from_attributes=True)


def summarise_update(snapshot: Snapshot) -> PastUpdate:
    return PastUpdate(id=snapshot.pk, updated_at=snapshot.taken_at, matched=snapshot.matched)


def describe_profile(profile: Profile) -> ProfileDetail:
    profile.refresh_from_db()
    snapshot, (pinned, hidden) = profile.snapshots.latest(), placements_of(profile)
    return ProfileDetail(
        **dict(summarise_profile(profile)),
        updated_at=snapshot.taken_at,
        clusters=describe_entries(visible_entries(snapshot, Mutes.of(profile.owner)), pinned),
        hidden=hidden,
    )


def describe_entries(entries: list[VisibleEntry], pinned: Collection[int] = ()) -> list[ProfileCluster]:
    summaries = summarise([cluster for _, cluster in entries])
    return [
        ProfileCluster(
            **dict(summaries[cluster.pk]),
            state=SnapshotEntry.State(entry.state),
            dropped_because=SnapshotEntry.Reason(entry.reason) if entry.reason else None,
            new_stories=entry.new_stories,
            pinned=cluster.pk in pinned,
        )
        for entry, cluster in entries
    ]
