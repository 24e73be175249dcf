"""What one user may see of a cluster. Pages, briefings, feeds, digests and webhooks all render what this returns."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Min, Q
from django.db.models.functions import Coalesce

from clustering.engine.summaries.headlines import present
from clustering.models import Cluster, Membership
from organizer.visibility.mutes import Mutes
from scraper.models import Story

OUTLETS_NAMED = 2


@dataclass(frozen=True)
class Viewer:
    """A user's wishes for one list of clusters."""

    mutes: Mutes = field(default_factory=Mutes)
    # Pinning or filing a cluster is a more specific wish than a mute, so no mute leaves these out.
    kept: Container[int] = ()
    # The clusters that the user has hidden from a profile, or rejected in a tracker.
    excluded: Container[int] = ()


class VisibleCluster(NamedTuple):
    """The fields of a `Cluster` that readers are shown, with the viewer's muted outlets and terms taken out."""

    pk: int
    headline: str
    headline_story_id: int | None
    extract: str
    extract_outlet: str
    leading_outlets: tuple[str, ...]
    terms: tuple[str, ...]
    language: str
    topic_id: int
    outlet_count: int
    story_count: int
    reprint_count: int
    first_published: datetime
    last_published: datetime

    def __str__(self) -> str:
        return self.headline

    @property
    def named_outlets(self) -> tuple[str, ...]:
        return self.leading_outlets[:OUTLETS_NAMED]

    @property
    def other_outlet_count(self) -> int:
        return max(self.outlet_count - len(self.named_outlets), 0)


def visible_clusters(clusters: Iterable[Cluster], viewer: Viewer) -> dict[int, VisibleCluster]:
    """By id and in the order given, the clusters that the viewer may see.

    A cluster that a muted outlet heads takes its headline and extract from another outlet's story. It is left out if
    there is no such story, or if the text that would be shown has a muted word.
    """
    mutes = viewer.mutes
    wanted = [cluster for cluster in clusters if cluster.pk not in viewer.excluded]
    headed_by_muted = {cluster.pk for cluster in wanted if cluster.extract_outlet in mutes.outlets}
    replacements = _first_unmuted_stories(headed_by_muted, mutes)
    visible = {}
    for cluster in wanted:
        shown = _without_muted_outlets(cluster, mutes, replacements.get(cluster.pk))
        only_muted_outlets = cluster.pk in headed_by_muted and cluster.pk not in replacements
        if cluster.pk in viewer.kept or not (
            only_muted_outlets or mutes.hides_text(f"{shown.headline}\n{shown.extract}", shown.language)
        ):
            visible[cluster.pk] = shown
    return visible


def chosen_clusters(clusters: Iterable[Cluster], mutes: Mutes) -> dict[int, VisibleCluster]:
    """For clusters that the user has opened, filed or judged: mutes change their wording, but leave none out."""
    by_id = {cluster.pk: cluster for cluster in clusters}
    return visible_clusters(by_id.values(), Viewer(mutes, kept=by_id))


def chosen_cluster(cluster: Cluster, mutes: Mutes) -> VisibleCluster:
    return chosen_clusters([cluster], mutes)[cluster.pk]


def _first_unmuted_stories(cluster_ids: set[int], mutes: Mutes) -> dict[int, Story]:
    if not cluster_ids:
        return {}
    unmuted = Membership.objects.filter(cluster__in=cluster_ids).exclude(story__outlet__in=mutes.outlets)
    # A story that belongs mainly to another cluster is used only when there is no other.
    first_story = Coalesce(Min("story", filter=Q(main=True)), Min("story"))
    first_ids = dict(unmuted.values_list("cluster").annotate(first=first_story).order_by())
    stories = Story.objects.in_bulk(first_ids.values())
    return {cluster_id: stories[story_id] for cluster_id, story_id in first_ids.items() if story_id in stories}


def _without_muted_outlets(cluster: Cluster, mutes: Mutes, replacement: Story | None) -> VisibleCluster:
    shown = VisibleCluster(
        pk=cluster.pk,
        headline=cluster.headline,
        headline_story_id=cluster.headline_story_id,
        extract=cluster.extract,
        extract_outlet=cluster.extract_outlet,
        leading_outlets=tuple(outlet for outlet in cluster.leading_outlets if outlet not in mutes.outlets),
        terms=tuple(mutes.without_muted(cluster.terms, cluster.language)),
        language=cluster.language,
        topic_id=cluster.topic_id,
        outlet_count=cluster.outlet_count,
        story_count=cluster.story_count,
        reprint_count=cluster.reprint_count,
        first_published=cluster.first_published,
        last_published=cluster.last_published,
    )
    if replacement:
        headline, extract = present(replacement.title, replacement.text, replacement.outlet)
        return shown._replace(
            headline=cluster.headline if cluster.renamed else headline,
            headline_story_id=replacement.pk,
            extract=extract,
            extract_outlet=replacement.outlet,
        )
    if cluster.extract_outlet in mutes.outlets:
        return shown._replace(extract="", extract_outlet="")
    return shown
