"""Everything that a cluster's page shows."""

from dataclasses import dataclass, field

from django.db.models.functions import Left

from clustering.models import Cluster, Membership
from organizer.reading.timeline import Timeline, build_timeline

OPENING_LENGTH = 140


@dataclass
class Report:
    """One story in a cluster, with the reprints of it."""

    membership: Membership
    headline: str
    is_new: bool
    is_first: bool = False
    reprints: list["Report"] = field(default_factory=list)


@dataclass
class ClusterDetail:
    cluster: Cluster
    reports: list[Report]
    timeline: Timeline | None


def describe_cluster(cluster: Cluster, since: int | None = None) -> ClusterDetail:
    memberships = (
        cluster.memberships.select_related("story")
        .defer("story__text")
        .annotate(opening=Left("story__text", OPENING_LENGTH + 1))
        .order_by("-published", "-story_id")
    )
    reports = [
        Report(member, member.story.title or member.opening, is_new=since is not None and member.pk > since)
        for member in memberships
    ]
    timeline = build_timeline([report.membership.published for report in reports])
    reports = _fold_reprints(reports)
    if len(reports) > 1:
        reports[-1].is_first = True
    return ClusterDetail(cluster, reports, timeline)


def _fold_reprints(reports: list[Report]) -> list[Report]:
    originals = {report.membership.story_id: report for report in reports if not report.membership.reprint_of_id}
    unfolded = []
    for report in reports:
        if original := originals.get(report.membership.reprint_of_id or 0):
            original.reprints.append(report)
        else:
            unfolded.append(report)
    return unfolded
