"""Builds the briefing of a folder or a profile. It only reads, so no mark or read state moves."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import replace

from django.db.models.functions import Left
from django.utils import timezone

from clustering.engine.text.shortening import shorten
from clustering.models import Cluster, Membership
from organizer.briefings.content import Briefing, Citation, Point, Section
from organizer.folders.contents import Entry, entries_in
from organizer.folders.limits import FolderError
from organizer.folders.tree import Tree
from organizer.models import Folder, FolderItem, KeptStory, Profile, SnapshotEntry
from organizer.models.folders import OPENING_LENGTH
from organizer.profiles.display import current_entries
from organizer.profiles.placements import placements_of
from organizer.visibility.mutes import Mutes

MOST_POINTS = 5_000

State = SnapshotEntry.State


def brief_profile(profile: Profile) -> Briefing:
    """The clusters that the profile's page shows, in its order, without the dropped ones."""
    mutes = Mutes.of(profile.owner)
    section = _profile_section(profile, mutes)
    _cite(section.points, mutes.outlets)
    return Briefing(profile.name, [section])


def brief_clusters(title: str, clusters: Iterable[Cluster], muted_outlets: Set[str] = frozenset()) -> Briefing:
    """For any list of live clusters, such as those of a digest."""
    points = [_cluster_point(cluster) for cluster in clusters]
    _cite(points, muted_outlets)
    return Briefing(title, [Section(points=points)])


def brief_folder(folder: Folder) -> Briefing:
    """A section for the folder, for each folder inside it and for each filed profile. Events run oldest first."""
    top = Tree(folder.owner_id).node(folder)
    _check_size(FolderItem.objects.filter(folder__in=top.family_ids).count())
    notes = dict(Folder.objects.filter(pk__in=top.family_ids).values_list("pk", "note"))
    entries_of = defaultdict(list)
    for entry in entries_in(top.family_ids):
        entries_of[entry.item.folder_id].append(entry)
    kept, mutes = _kept_citations(top.family_ids), Mutes.of(folder.owner)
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
    # Filing something is a stronger word than a mute.
    _cite(filed, frozenset())
    _cite(followed, mutes.outlets)
    for points in filed_by_folder:
        points.sort(key=lambda point: point.stories[0].published if point.stories else timezone.now())
    return Briefing(folder.name, [each for each in sections if each.points or each.notes or each.remark])


def _check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise FolderError(f"A briefing holds {MOST_POINTS:,} items at most. Export the folders inside it one by one.")


def _profile_section(profile: Profile, mutes: Mutes) -> Section:
    snapshot = profile.snapshots.latest()
    entries = [entry for entry in current_entries(snapshot) if entry.state != State.DROPPED]
    pinned, _ = placements_of(profile)
    mutes.reword(entry.cluster for entry in entries)
    hidden = mutes.hidden_clusters([entry.cluster for entry in entries if entry.cluster.pk not in pinned])
    points = [
        replace(_cluster_point(entry.cluster), mark=_mark(entry)) for entry in entries if entry.cluster.pk not in hidden
    ]
    updated = timezone.localtime(snapshot.taken_at)
    return Section(points=points, remark=f"Profile as updated on {updated.day} {updated:%B %Y, %H:%M %Z}")


def _mark(entry: SnapshotEntry) -> str:
    if entry.state == State.NEW:
        return "NEW"
    return f"+{entry.new_stories} new" if entry.new_stories else ""


def _cluster_point(cluster: Cluster) -> Point:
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


def _kept_citations(folder_ids: Collection[int]) -> dict[int, list[Citation]]:
    citations = defaultdict(list)
    rows = KeptStory.objects.filter(item__folder__in=folder_ids).order_by("pk")
    for item_id, title, outlet, url, published in rows.values_list("item", "title", "outlet", "url", "published"):
        citations[item_id].append(Citation(title, outlet, url, published))
    return citations


def _cite(points: list[Point], muted_outlets: Set[str]) -> None:
    """Add each cluster's stories to its points, in one query."""
    members = Membership.objects.filter(cluster__in={point.cluster_id for point in points if point.cluster_id})
    rows = members.order_by("story").values_list(
        *("cluster", "story", "reprint_of", "published", "story__title", "story__outlet", "story__url"),
        Left("story__text", OPENING_LENGTH + 1),
    )
    citations = defaultdict(list)
    for cluster_id, story_id, original, published, title, outlet, url, opening in rows:
        if outlet not in muted_outlets:
            title = title or shorten(opening, OPENING_LENGTH)
            citations[cluster_id].append(Citation(title, outlet, url, published, original is not None, story_id))
    for point in points:
        point.stories = sorted(point.stories + citations[point.cluster_id], key=lambda story: story.published)
        if point.extract_outlet in muted_outlets:
            point.extract = ""
