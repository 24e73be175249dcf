"""Everything that a cluster's page shows."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import F, QuerySet
from django.utils import timezone

from clustering.corrections.history import editors_placements
from clustering.database.prepared import Id, prepared
from clustering.links import links_of
from clustering.lookups import load_topic
from clustering.models import Cluster, Membership
from organizer.models import Star
from organizer.models.titles import MEMBER_TITLE_OR_OPENING
from organizer.reading.membership_columns import Seconds
from organizer.reading.read_state import read_in_order
from organizer.reading.reports import Report, load_reports
from organizer.reading.visits import Visit
from organizer.visibility.clusters import Viewer, VisibleCluster, chosen_cluster, visible_clusters
from organizer.visibility.mutes import Mutes
from organizer.visibility.topics import visible_topic
from organizer.web.timeline import Timeline, timeline_of_seconds

REPORTS_IN_PANE = 5


class Member(NamedTuple):
    """Enough of a membership to count, mute and choose it. Only those that a page shows are loaded in full."""

    pk: int
    story_id: int
    main: bool
    reprint_of: int | None
    outlet: str
    second: int
    opening: str


class VisibleLink(NamedTuple):
    label: str
    cluster: VisibleCluster
    evidence: str


class ClusterDetail:
    def __init__(self, cluster: Cluster, user: User | AnonymousUser, mutes: Mutes, visit: Visit) -> None:
        self._stored, self._user, self._mutes = cluster, user, mutes
        self.cluster = chosen_cluster(cluster, mutes)
        self.topic = visible_topic(cluster.topic, mutes)
        members = list(map(Member._make, _newest_first(cluster.pk)))
        shown = [each for each in members if not mutes.hides_story(each.outlet, each.opening, cluster.language)]
        self._unfolded, self._reprints = _fold_reprints(shown)
        originals = [member for member in members if member.main and not member.reprint_of]
        self._first = originals[-1] if originals and len(members) > 1 else None
        seconds = [member.second for member in members] if len(members) > 1 else []
        self._new_ids, self.visit = _find_new(cluster, user, [member.pk for member in shown], visit)

        self.url = self.visit.cluster_url(cluster.pk)
        # For the Back button and the page's forms: coming back must not undo Mark unread.
        self.revisit_url = self.visit.cluster_url(cluster.pk, mark=0)
        self.timeline: Timeline | None = timeline_of_seconds(seconds, timezone.get_current_timezone())
        self.is_one_story = len(members) == 1
        self.muted_count = len(members) - len(shown)
        self.overflows_pane = self.muted_count > 0 or len(self._unfolded) > REPORTS_IN_PANE
        # The last membership shown: reading the page marks the cluster read up to here.
        self.through = max((member.pk for member in members), default=0)

    @cached_property
    def reports(self) -> list[Report]:
        starred = {story_id for (story_id,) in _starred(self._user.pk or 0, self.cluster.pk)}
        return self._load(self._unfolded, starred)

    @cached_property
    def leading_reports(self) -> list[Report]:
        """What fits the pane: new stories before others, and always the first report."""
        by_interest = sorted(self._unfolded, key=lambda member: (member != self._first, not self._has_news(member)))
        chosen = set(by_interest[:REPORTS_IN_PANE])
        return self._load([member for member in self._unfolded if member in chosen], starred=set())

    @cached_property
    def links(self) -> list[VisibleLink]:
        links = links_of(self._stored)
        visible = visible_clusters([link.cluster for link in links], Viewer(self._mutes))
        # A link's reasons quote names and terms, which may be muted although the other cluster's headline is not.
        hides = partial(self._mutes.hides_text, language=self.cluster.language)
        return [
            VisibleLink(
                link.kind.label if hides(link.label) else link.label,
                visible[link.cluster.pk],
                "" if hides(link.evidence) else link.evidence,
            )
            for link in links
            if link.cluster.pk in visible
        ]

    @cached_property
    def placements(self) -> dict[int, str]:
        """The kind of correction, for each membership that an editor placed."""
        return editors_placements([self.cluster.pk])

    @property
    def first_report(self) -> Report | None:
        return next((report for report in self.reports if report.is_first), None)

    def _is_new(self, member: Member) -> bool:
        return member.pk in self._new_ids

    def _has_news(self, member: Member) -> bool:
        return any(map(self._is_new, [member, *self._reprints[member.story_id]]))

    def _load(self, unfolded: list[Member], starred: set[int]) -> list[Report]:
        ids = [member.pk for each in unfolded for member in (each, *self._reprints[each.story_id])]
        loaded = load_reports(ids)

        def reports_of(members: list[Member]) -> list[Report]:
            reports = []
            for member in members:
                # One may have been deleted since the members were read.
                if report := loaded.get(member.pk):
                    report.is_new, report.is_first = self._is_new(member), member is self._first
                    report.terms = self._mutes.without_muted(report.terms, report.language)
                    report.starred = member.story_id in starred
                    report.reprints = reports_of(self._reprints[member.story_id])
                    reports.append(report)
            return reports

        return reports_of(unfolded)


def describe_cluster(cluster: Cluster, user: User | AnonymousUser, mutes: Mutes, visit: Visit | None) -> ClusterDetail:
    load_topic(cluster)
    return ClusterDetail(cluster, user, mutes, visit or Visit())


def _find_new(cluster: Cluster, user: User | AnonymousUser, shown: list[int], visit: Visit) -> tuple[set[int], Visit]:
    """The memberships to label new, and the visit that will label the same ones after they have been marked read."""
    if visit.since is not None:
        return {pk for pk in shown if pk > visit.since}, visit
    known = read_in_order(user, cluster.pk)[: visit.read] if user.is_authenticated else []
    new = set(shown).difference(known) if known else set()
    return new, replace(visit, read=len(known) if new else None)


@prepared
def _newest_first(cluster_id: Id) -> QuerySet[Any]:
    members = Membership.objects.filter(cluster=cluster_id).order_by("-published", "-story_id")
    named = members.annotate(outlet=F("story__outlet"), second=Seconds("published"), opening=MEMBER_TITLE_OR_OPENING)
    return named.values_list(*Member._fields)


@prepared
def _starred(user_id: Id, cluster_id: Id) -> QuerySet[Any]:
    return Star.objects.filter(user=user_id, story__memberships__cluster=cluster_id).values_list("story")


def _fold_reprints(members: list[Member]) -> tuple[list[Member], dict[int, list[Member]]]:
    """The members that get a line of their own, and the reprints to fold under each, by its story's id."""
    originals = {member.story_id for member in members if not member.reprint_of}
    unfolded, reprints = [], defaultdict(list)
    for member in members:
        if member.reprint_of and member.reprint_of in originals:
            reprints[member.reprint_of].append(member)
        else:
            unfolded.append(member)
    return unfolded, reprints
