"""What a briefing says, whatever its format. Nothing here needs a request, and nothing is written."""

from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone


@dataclass(frozen=True)
class Citation:
    title: str
    outlet: str
    url: str
    published: datetime
    is_reprint: bool = False
    story_id: int | None = None
    # It is mainly about another cluster's event.
    is_secondary: bool = False


@dataclass
class Point:
    """One cluster or story."""

    headline: str
    # Every story behind it: its own, oldest first, then those that are mainly about another event.
    stories: list[Citation] = field(default_factory=list)
    extract: str = ""
    extract_outlet: str = ""
    # The story that the extract is from, when that is known.
    quoted_story_id: int | None = None
    notes: list[str] = field(default_factory=list)
    # "NEW", "+3 new" and the like.
    mark: str = ""
    cluster_id: int | None = None


@dataclass
class Section:
    """One with no title comes first: the briefing's own title stands for it."""

    title: str = ""
    notes: list[str] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    # A line that is not the user's own, such as when a profile was updated.
    remark: str = ""


@dataclass
class Briefing:
    title: str
    sections: list[Section]
    made_at: datetime = field(default_factory=timezone.now)

    @property
    def points(self) -> list[Point]:
        return [point for section in self.sections for point in section.points]
