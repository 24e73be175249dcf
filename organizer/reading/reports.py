"""A story in a cluster, as lists of stories show it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Membership
from organizer.models.titles import MEMBER_TITLE_OR_OPENING, title_or_opening


@dataclass(slots=True)
class Report:
    """Plain columns of a membership and its story, which load many times faster than the two models."""

    membership_id: int
    story_id: int
    main: bool
    reprint_of_id: int | None
    score: float | None
    terms: list[str]
    cluster_headline: str
    published: datetime
    outlet: str
    language: str
    url: str
    title: str
    opening: str
    is_new: bool = False
    is_first: bool = False
    starred: bool = False
    reprints: list[Report] = field(default_factory=list)

    @property
    def headline(self) -> str:
        return title_or_opening(self.title, self.opening)

    @property
    def new_reprints(self) -> int:
        return sum(reprint.is_new for reprint in self.reprints)


# For each stored field of `Report`, where it is read from.
_COLUMNS: dict[str, Any] = {
    "membership_id": "pk",
    "story_id": "story",
    "main": "main",
    "reprint_of_id": "reprint_of",
    "score": "score",
    "terms": "terms",
    "cluster_headline": "cluster__headline",
    "published": "story__published",
    "outlet": "story__outlet",
    "language": "story__language",
    "url": "story__url",
    "title": "story__title",
    "opening": MEMBER_TITLE_OR_OPENING,
}


def load_reports(membership_ids: Iterable[int]) -> dict[int, Report]:
    reports = (Report(**dict(zip(_COLUMNS, row, strict=True))) for row in _rows(membership_ids))
    return {report.membership_id: report for report in reports}


@prepared
def _rows(membership_ids: Id) -> QuerySet[Any]:
    return Membership.objects.filter(pk__in=membership_ids).values_list(*_COLUMNS.values())
