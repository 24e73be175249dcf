"""A story in a cluster, as lists of stories show it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Left, NullIf

from clustering.database.prepared import Id, prepared
from clustering.engine.text.shortening import shorten
from clustering.models import Membership

OPENING_LENGTH = 140

TITLE_OR_OPENING = Coalesce(
    NullIf("story__title", Value("")), Left("story__text", OPENING_LENGTH + 1), output_field=TextField()
)


@dataclass(slots=True)
class Report:
    """Columns of the membership and its story, which load many times quicker than the models, and its reprints."""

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
    reprints: list["Report"] = field(default_factory=list)

    @property
    def headline(self) -> str:
        return self.title or shorten(self.opening, OPENING_LENGTH)

    @property
    def new_reprints(self) -> int:
        return sum(reprint.is_new for reprint in self.reprints)


def load_reports(membership_ids: Iterable[int]) -> dict[int, Report]:
    return {row[0]: Report(*row) for row in _columns(membership_ids)}


@prepared
def _columns(membership_ids: Id) -> QuerySet[Any]:
    own = ["pk", "story", "main", "reprint_of", "score", "terms", "cluster__headline"]
    of_story = [f"story__{name}" for name in ("published", "outlet", "language", "url", "title")]
    return Membership.objects.filter(pk__in=membership_ids).values_list(*own, *of_story, TITLE_OR_OPENING)
