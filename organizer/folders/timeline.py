"""One timeline across everything that a folder and the folders inside it hold."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import F

from clustering.lookups import clusters_by_id
from clustering.models import Membership
from organizer.models import FolderItem, KeptStory
from organizer.models.titles import opening_of, title_or_opening
from organizer.visibility.clusters import VisibleCluster, chosen_clusters
from organizer.visibility.mutes import Mutes
from organizer.visibility.stories import unmuted_stories
from scraper.models import Story


class Moment(NamedTuple):
    """A story's place in time. It has a `story_id`, or else a `kept_id` because the story was deleted."""

    published: datetime
    story_id: int = 0
    cluster_id: int = 0
    kept_id: int = 0


@dataclass(frozen=True)
class TimelineEntry:
    published: datetime
    title: str
    outlet: str
    story_id: int | None = None
    cluster: VisibleCluster | None = None
    kept_item_id: int | None = None


def moments_in(folder_ids: Collection[int], mutes: Mutes) -> list[Moment]:
    """Newest first. A story comes once however often it is filed, and a muted one only if it was filed itself.

    So does a reprint, unless it stands in for a muted original.
    """
    items = FolderItem.objects.filter(folder__in=folder_ids)
    filed = items.exclude(story=None).values_list("story__published", "story")
    moments = {story_id: Moment(published, story_id) for published, story_id in filed}
    members = Membership.objects.filter(cluster__in=items.with_live_cluster().values(live=F("live_cluster_id")))
    rows = list(members.values_list("published", "story", "cluster", "reprint_of").order_by("published", "story"))
    unmuted = unmuted_stories({story_id for _, story_id, _, _ in rows}, mutes)
    told = unmuted | moments.keys()
    for published, story_id, cluster_id, original in rows:
        if story_id in moments or (story_id in unmuted and original not in told):
            moments[story_id] = Moment(published, story_id, cluster_id)
            told.add(original or story_id)
    deleted = {
        (kept.published, kept.url, kept.title): Moment(kept.published, kept_id=kept.pk)
        for kept in unmuted_copies(folder_ids, mutes)
    }
    return sorted([*moments.values(), *deleted.values()], reverse=True)


def unmuted_copies(folder_ids: Collection[int], mutes: Mutes) -> list[KeptStory]:
    """What these folders keep of deleted stories. No mute hides the copy of one that was filed itself."""
    copies = KeptStory.objects.filter(item__folder__in=folder_ids).defer("text").order_by("pk")
    return [
        kept
        for kept in copies.annotate(kind=F("item__kind"), language=F("item__cluster__language"))
        if kept.kind == FolderItem.Kind.STORY or not mutes.hides_story(kept.outlet, kept.title, kept.language or "")
    ]


def describe_moments(moments: Collection[Moment], mutes: Mutes) -> list[TimelineEntry]:
    stories = Story.objects.defer("text").annotate(opening=opening_of("text"))
    story_of = stories.in_bulk([moment.story_id for moment in moments])
    cluster_of = chosen_clusters(clusters_by_id(moment.cluster_id for moment in moments).values(), mutes)
    kept_of = KeptStory.objects.defer("text").in_bulk([moment.kept_id for moment in moments])
    entries = []
    for moment in moments:
        if story := story_of.get(moment.story_id):
            title = title_or_opening(story.title, story.opening)
            cluster = cluster_of.get(moment.cluster_id)
            entries.append(TimelineEntry(moment.published, title, story.outlet, story.pk, cluster))
        elif kept := kept_of.get(moment.kept_id):
            entries.append(TimelineEntry(moment.published, kept.title, kept.outlet, kept_item_id=kept.item_id))
    return entries
