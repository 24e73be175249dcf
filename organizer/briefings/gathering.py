"""Builds the briefing of a folder or a profile. It only reads, so no mark or read state moves."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db.models import F
from django.utils import timezone

from clustering.models import Membership
from organizer.briefings.content import Briefing, Citation, Point, Section
from organizer.folders.contents import Entry, list_entries, load_entries
from organizer.folders.limits import FolderError
from organizer.folders.timeline import unmuted_copies
from organizer.folders.tree import Tree
from organizer.models import Folder, FolderItem, Profile, SnapshotEntry
from organizer.models.titles import opening_of, title_or_opening
from organizer.profiles.display import visible_entries
from organizer.visibility.clusters import VisibleCluster
from organizer.visibility.mutes import Mutes

MOST_POINTS = 5_000

State = SnapshotEntry.State


def brief_profile(profile: Profile) -> Briefing:
    """The clusters that the profile's page shows, in its order, without the dropped ones."""
    mutes = Mutes.of(profile.owner)
    section = _profile_section(profile, mutes)
    _cite(section.points, mutes)
    return Briefing(profile.name, [section])


def brief_clusters(title: str, clusters: Iterable[VisibleCluster], mutes: Mutes) -> Briefing:
    """For any list of clusters, such as those of a digest."""
    points = [_cluster_point(cluster) for cluster in clusters]
    _cite(points, mutes)
    return Briefing(title, [Section(points=points)])


def brief_folder(folder: Folder) -> Briefing:
    """A section for the folder, for each folder inside it and for each filed profile. Events run oldest first."""
    top = Tree(folder.owner_id).node(folder)
    _check_size(FolderItem.objects.filter(folder__in=top.family_ids).count())
    notes = dict(Folder.objects.filter(pk__in=top.family_ids).values_list("pk", "note"))
    mutes = Mutes.of(folder.owner)
    kept = _kept_citations(top.family_ids, mutes)
    entries_of = defaultdict(list)
    for entry in load_entries(list_entries(top.family_ids), mutes):
        entries_of[entry.item.folder_id].append(entry)
    sections: list[Section] = []
    filed: list[Point] = []
    followed: list[Point] = []
    filed_by_folder = []
    for node, folder_id in zip([top, *top.descendants], top.family_ids, strict=True):
        path = [above.name for above in node.path[len(top.path) :]]
        profiles = [entry for entry in entries_of[folder_id] if entry.item.kind == FolderItem.Kind.PROFILE]
        events = [entry for entry in entries_of[folder_id] if entry.item.kind != FolderItem.Kind.PROFILE]
        points = [_filed_point(entry, kept) for entry in events]
        filed += points
        filed_by_folder.append(points)
        sections.append(Section(" › ".join(path), [notes[folder_id]] if notes.get(folder_id) else [], points))
        for entry in sorted(profiles, key=lambda entry: entry.title.casefold()):
            section = _profile_section(entry.profile, mutes) if entry.profile else Section(remark="Deleted profile")
            sections.append(replace(section, title=" › ".join([*path, entry.title]), notes=entry.notes))
            followed += section.points
            _check_size(len(filed) + len(followed))
    _cite(filed + followed, mutes)
    for points in filed_by_folder:
        points.sort(key=lambda point: point.stories[0].published if point.stories else timezone.now())
    return Briefing(folder.name, [each for each in sections if each.points or each.notes or each.remark])


def _check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise FolderError(f"A briefing holds {MOST_POINTS:,} items at most. Export the folders inside it one by one.")


def _profile_section(profile: Profile, mutes: Mutes) -> Section:
    snapshot = profile.snapshots.latest()
    points = [
        replace(_cluster_point(cluster), mark=_mark(entry))
        for entry, cluster in visible_entries(snapshot, mutes)
        if entry.state != State.DROPPED
    ]
    updated = timezone.localtime(snapshot.taken_at)
    return Section(points=points, remark=f"Profile as updated on {updated.day} {updated:%B %Y, %H:%M %Z}")


def _mark(entry: SnapshotEntry) -> str:
    if entry.state == State.NEW:
        return "NEW"
    return f"+{entry.new_stories} new" if entry.new_stories else ""


def _cluster_point(cluster: VisibleCluster) -> Point:
    return Point(
        cluster.headline,
        extract=cluster.extract,
        extract_outlet=cluster.extract_outlet,
        quoted_story_id=cluster.headline_story_id,
        cluster_id=cluster.pk,
    )


def _filed_point(entry: Entry, kept: dict[int, list[Citation]]) -> Point:
    item = entry.item
    stories = list(dict.fromkeys(citation for each in entry.items for citation in kept[each.pk]))
    if entry.cluster:
        return replace(_cluster_point(entry.cluster), stories=stories, notes=entry.notes)
    if story := entry.story:
        stories = [Citation(entry.title, story.outlet, story.url, story.published, story_id=story.pk)]
    return Point(entry.title, stories, item.extract, item.outlet, notes=entry.notes)


def _kept_citations(folder_ids: Collection[int], mutes: Mutes) -> dict[int, list[Citation]]:
    citations = defaultdict(list)
    for kept in unmuted_copies(folder_ids, mutes):
        citations[kept.item_id].append(Citation(kept.title, kept.outlet, kept.url, kept.published))
    return citations


def _cite(points: list[Point], mutes: Mutes) -> None:
    """Add each cluster's unmuted stories to its points, in one query."""
    members = Membership.objects.filter(cluster__in={point.cluster_id for point in points if point.cluster_id})
    rows = members.order_by("story").values(
        "cluster_id",
        "story_id",
        "reprint_of",
        "main",
        "published",
        language=F("cluster__language"),
        title=F("story__title"),
        outlet=F("story__outlet"),
        url=F("story__url"),
        opening=opening_of("story__text"),
    )
    citations: dict[int | None, list[Citation]] = defaultdict(list)
    for row in rows:
        if not mutes.hides_story(row["outlet"], row["title"] or row["opening"], row["language"]):
            title, is_reprint = title_or_opening(row["title"], row["opening"]), row["reprint_of"] is not None
            citation = Citation(
                title, row["outlet"], row["url"], row["published"], is_reprint, row["story_id"], not row["main"]
            )
            citations[row["cluster_id"]].append(citation)
    for point in points:
        point.stories = point.stories + citations[point.cluster_id]
        point.stories.sort(key=lambda story: (story.is_secondary, story.published))
