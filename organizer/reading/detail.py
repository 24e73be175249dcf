"""Everything that a cluster's page shows."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import TextField, Value
from django.db.models.functions import Coalesce, Left, NullIf
from django.utils import timezone

from clustering.corrections.history import editors_placements
from clustering.ids import among
from clustering.models import Cluster, Membership
from organizer.models import Star
from organizer.reading.columns import Seconds
from organizer.reading.mutes import Mutes
from organizer.reading.paths import cluster_url
from organizer.reading.text import shorten
from organizer.reading.timeline import Timeline, timeline_of_seconds
from scraper.models import Story

OPENING_LENGTH = 140
REPORTS_IN_PANE = 5

_TITLE_OR_OPENING = Coalesce(
    NullIf("story__title", Value("")), Left("story__text", OPENING_LENGTH + 1), output_field=TextField()
)


class Member(NamedTuple):
    """Enough of a membership to count, mute and choose it. Only those that a page shows are loaded in full."""

    pk: int
    story_id: int
    main: bool
    reprint_of: int | None
    outlet: str
    second: int
    opening: str


@dataclass
class Report:
    """One story in a cluster, with the reprints of it."""

    membership: Membership
    is_new: bool = False
    is_first: bool = False
    starred: bool = False
    reprints: list["Report"] = field(default_factory=list)

    @property
    def story(self) -> Story:
        return self.membership.story

    @property
    def headline(self) -> str:
        return self.story.title or shorten(self.membership.opening, OPENING_LENGTH)  # type: ignore[attr-defined]

    @property
    def new_reprints(self) -> int:
        return sum(reprint.is_new for reprint in self.reprints)


class ClusterDetail:
    def __init__(self, cluster: Cluster, user: User | AnonymousUser, mutes: Mutes, since: int | None) -> None:
        self.cluster, self._user, self._since = cluster, user, since
        columns = ["pk", "story_id", "main", "reprint_of", "story__outlet", Seconds("published"), _TITLE_OR_OPENING]
        newest_first = cluster.memberships.order_by("-published", "-story_id")
        members = list(map(Member._make, newest_first.values_list(*columns)))  # type: ignore[arg-type]
        shown = [each for each in members if not mutes.hides_story(each.outlet, each.opening, cluster.language)]
        self._unfolded, self._reprints = _fold_reprints(shown)
        originals = [member for member in members if member.main and not member.reprint_of]
        self._first = originals[-1] if originals and len(members) > 1 else None
        seconds = [member.second for member in members] if len(members) > 1 else []

        self.url = cluster_url(cluster.pk, since)
        self.timeline: Timeline | None = timeline_of_seconds(seconds, timezone.get_current_timezone())
        self.is_one_story = len(members) == 1
        self.muted_count = len(members) - len(shown)
        self.overflows_pane = self.muted_count > 0 or len(self._unfolded) > REPORTS_IN_PANE
        self.extract = "" if cluster.extract_outlet in mutes.outlets else cluster.extract
        # The last membership shown: reading the page marks the cluster read up to here.
        self.through = max((member.pk for member in members), default=0)

    @cached_property
    def reports(self) -> list[Report]:
        stars = Star.objects.filter(user=self._user.pk or 0, story__memberships__cluster=self.cluster)
        return self._load(self._unfolded, starred=set(stars.values_list("story", flat=True)))

    @cached_property
    def leading_reports(self) -> list[Report]:
        """What fits the pane: new stories before others, and always the first report."""
        by_interest = sorted(self._unfolded, key=lambda member: (member != self._first, not self._has_news(member)))
        chosen = set(by_interest[:REPORTS_IN_PANE])
        return self._load([member for member in self._unfolded if member in chosen], starred=set())

    @cached_property
    def placements(self) -> dict[int, str]:
        """By each membership that an editor placed, the kind of correction."""
        return editors_placements([self.cluster.pk])

    @property
    def first_report(self) -> Report | None:
        return next((report for report in self.reports if report.is_first), None)

    def _is_new(self, member: Member) -> bool:
        return self._since is not None and member.pk > self._since

    def _has_news(self, member: Member) -> bool:
        return any(map(self._is_new, [member, *self._reprints[member.story_id]]))

    def _load(self, unfolded: list[Member], starred: set[int]) -> list[Report]:
        ids = [member.pk for each in unfolded for member in (each, *self._reprints[each.story_id])]
        memberships = Membership.objects.filter(pk__in=among(ids)).select_related("story")
        loaded = memberships.defer("story__text", "story__first_seen").in_bulk()

        def reports_of(members: list[Member]) -> list[Report]:
            reports = []
            for member in members:
                # One may have been deleted since the members were read.
                if membership := loaded.get(member.pk):
                    membership.opening = member.opening  # type: ignore[attr-defined]
                    marks = self._is_new(member), member == self._first, member.story_id in starred
                    reports.append(Report(membership, *marks, reports_of(self._reprints[member.story_id])))
            return reports

        return reports_of(unfolded)


def describe_cluster(cluster: Cluster, user: User | AnonymousUser, mutes: Mutes, since: int | None) -> ClusterDetail:
    mutes.reword([cluster])
    return ClusterDetail(cluster, user, mutes, since)


def _fold_reprints(members: list[Member]) -> tuple[list[Member], dict[int, list[Member]]]:
    """Those that stand alone, and the reprints under each by its story's id."""
    originals = {member.story_id for member in members if not member.reprint_of}
    unfolded, reprints = [], defaultdict(list)
    for member in members:
        if member.reprint_of and member.reprint_of in originals:
            reprints[member.reprint_of].append(member)
        else:
            unfolded.append(member)
    return unfolded, reprints
