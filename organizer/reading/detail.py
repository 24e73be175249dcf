"""Everything that a cluster's page shows."""

from dataclasses import dataclass, field
from functools import cached_property

from django.contrib.auth.models import AnonymousUser, User
from django.db.models.functions import Left

from clustering.models import Cluster, Membership
from organizer.models import Star
from organizer.reading.mutes import Mutes
from organizer.reading.rows import cluster_url
from organizer.reading.text import shorten
from organizer.reading.timeline import Timeline, build_timeline
from scraper.models import Story

OPENING_LENGTH = 140
REPORTS_IN_PANE = 6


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


@dataclass
class ClusterDetail:
    cluster: Cluster
    since: int | None
    reports: list[Report]
    timeline: Timeline | None
    muted_count: int
    extract: str
    # The last membership shown: reading the page marks the cluster read up to here.
    through: int

    @cached_property
    def url(self) -> str:
        return cluster_url(self.cluster, self.since)

    @cached_property
    def first_report(self) -> Report | None:
        return next((report for report in self.reports if report.is_first), None)

    @cached_property
    def leading_reports(self) -> list[Report]:
        """What fits the pane: new stories before others, and always the first report."""
        by_interest = sorted(self.reports, key=lambda report: (not report.is_first, not report.is_new))
        chosen = {id(report) for report in by_interest[:REPORTS_IN_PANE]}
        return [report for report in self.reports if id(report) in chosen]


def describe_cluster(cluster: Cluster, user: User | AnonymousUser, mutes: Mutes, since: int | None) -> ClusterDetail:
    memberships = list(
        cluster.memberships.select_related("story")
        .defer("story__text")
        .annotate(opening=Left("story__text", OPENING_LENGTH + 1))
        .order_by("-published", "-story_id")
    )
    stars = Star.objects.filter(user=user.pk, story__memberships__cluster=cluster) if user.pk else Star.objects.none()
    starred = set(stars.values_list("story", flat=True))
    reports = [
        Report(member, is_new=since is not None and member.pk > since, starred=member.story_id in starred)
        for member in memberships
    ]
    originals = [report for report in reports if report.membership.main and not report.membership.reprint_of_id]
    if len(reports) > 1 and originals:
        originals[-1].is_first = True
    shown = [
        report
        for report in reports
        if report.story.outlet not in mutes.outlets and not mutes.hides_text(report.headline, cluster.language)
    ]
    return ClusterDetail(
        cluster=cluster,
        since=since,
        reports=_fold_reprints(shown),
        timeline=build_timeline([member.published for member in memberships]),
        muted_count=len(reports) - len(shown),
        extract="" if cluster.extract_outlet in mutes.outlets else cluster.extract,
        through=max((member.pk for member in memberships), default=0),
    )


def _fold_reprints(reports: list[Report]) -> list[Report]:
    originals = {report.membership.story_id: report for report in reports if not report.membership.reprint_of_id}
    unfolded = []
    for report in reports:
        if original := originals.get(report.membership.reprint_of_id or 0):
            original.reprints.append(report)
        else:
            unfolded.append(report)
    return unfolded
