"""What the detector decided about a batch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Reason(NamedTuple):
    score: float
    terms: list[str]


class Placement(NamedTuple):
    story: int
    cluster: int
    reason: Reason | None  # None for the story that opened the cluster
    reprint_of: int | None = None


class Merge(NamedTuple):
    absorbed: int
    survivor: int
    reason: Reason


@dataclass
class Outcome:
    placements: list[Placement] = field(default_factory=list)
    secondary_placements: list[Placement] = field(default_factory=list)
    opened: list[int] = field(default_factory=list)
    # Every live cluster that is new, gained a story or absorbed another.
    changed: list[int] = field(default_factory=list)
    # Only merges of clusters that existed before the batch. The others were never stored.
    merges: list[Merge] = field(default_factory=list)
    # Maps each new cluster that only the size cap kept from joining another to that other cluster.
    continues: dict[int, int] = field(default_factory=dict)
    # The batch's additions to the term counts, as `Frequencies.replay` takes them.
    counted: bytes = b""

    @property
    def touched(self) -> set[int]:
        """The clusters that changed or were absorbed."""
        return {*self.changed, *(merge.absorbed for merge in self.merges)}


def follow_merges(survivors: Mapping[int, int], start: int) -> int:
    """The id that a cluster or topic ends up with, given which one absorbed each. A survivor may be absorbed later."""
    while start in survivors:
        start = survivors[start]
    return start
