"""Folders as the API shows them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from organizer.api.inputs import spelled_out
from organizer.folders.contents import Entry, load_entries
from organizer.models import Folder, FolderItem
from organizer.reading.schemas import ClusterSummary, StoryHeading, heading_of, summarise
from organizer.visibility.mutes import Mutes


class FolderDetail(BaseModel):
    id: int
    name: str
    parent: int | None
    note: str


class FiledItem(BaseModel):
    id: int
    kind: Annotated[FolderItem.Kind, spelled_out(FolderItem.Kind)]
    title: str = Field(description="It outlasts the profile, cluster or story, which is null once deleted.")
    note: str
    filed_at: datetime
    profile: int | None
    cluster: ClusterSummary | None
    story: StoryHeading | None


def describe_folder(folder: Folder) -> FolderDetail:
    return FolderDetail(id=folder.pk, name=folder.name, parent=folder.parent_id, note=folder.note)


def describe_items(entries: Sequence[Entry], mutes: Mutes) -> list[FiledItem]:
    loaded = load_entries(list(entries), mutes)
    summaries = summarise([entry.cluster for entry in loaded if entry.cluster])
    return [
        FiledItem(
            id=entry.item.pk,
            kind=FolderItem.Kind(entry.item.kind),
            title=entry.title,
            note="\n\n".join(entry.notes),
            filed_at=entry.item.filed_at,
            profile=entry.item.profile_id,
            cluster=summaries[entry.cluster.pk] if entry.cluster else None,
            story=heading_of(entry.story) if entry.story else None,
        )
        for entry in loaded
    ]
