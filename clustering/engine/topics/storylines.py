"""Puts topics under storylines, as a war holds its battles and its peace talks.

A storyline forms around a large topic, which is the host of the smaller ones whose themes match it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from clustering.engine.detection.pool import Pool
from clustering.engine.topics.themes import LARGE, large_topics, match_themes

# Two large topics have little noise in their themes, and joining them wrongly costs more.
LEAST_COSINE_OF_LARGE = 0.3


def doubled_topics(sizes: Mapping[int, int], former_sizes: Mapping[int, int]) -> list[int]:
    """The large topics that have just become so, or have doubled again."""
    return [
        topic
        for topic, size in sizes.items()
        if (size // LARGE).bit_length() > (former_sizes.get(topic, 0) // LARGE).bit_length()
    ]


@dataclass
class Nesting:
    """The storyline of each topic that is large or is to be looked at. A new storyline has a negative number."""

    parent_of: dict[int, int | None]
    fixed: Collection[int]  # the topics whose place an editor chose
    curated: Collection[int]  # the storylines that an editor made or named, which are never merged away
    merges: dict[int, int] = field(default_factory=dict)  # for each absorbed storyline, the one that absorbed it

    def update(self, pool: Pool, changed: Collection[int], doubled: Collection[int]) -> None:
        """Match the topics with their hosts.

        A topic's first cluster says little of what it will become. So a small one must match afresh whenever it
        changes, and a large one whenever it doubles, unless it is the largest of its storyline.
        """
        large = large_topics(pool)
        leaders = self._leaders(large)
        for topic in {*doubled, *(topic for topic in changed if topic not in large)}:
            if topic not in leaders and topic not in self.fixed:
                self.parent_of[topic] = None

        # An editor who took a topic out of every storyline does not want one to form around it.
        hosts = [topic for topic in large if self.parent_of[topic] or topic not in self.fixed]
        topics = [topic for topic in (*large, *sorted(self.parent_of.keys() - large.keys())) if topic not in self.fixed]
        leaders, placed = self._leaders(large), set()
        for topic, host, cosine in match_themes(pool, topics, hosts):
            # Only the largest topics of two storylines can join them, so no chain of likenesses gathers unrelated news.
            follows = topic in leaders and host in leaders and leaders[host] < leaders[topic]
            if topic not in placed and (topic not in large or (follows and cosine >= LEAST_COSINE_OF_LARGE)):
                placed.add(topic)
                self._join(topic, host, with_storyline=follows)
                leaders.pop(topic, None)

    def _leaders(self, large: Collection[int]) -> dict[int, int]:
        """The largest topic of each storyline, and each large topic that is in none, with its place by size."""
        leader_of: dict[int, int] = {}
        for topic in large:
            leader_of.setdefault(self.parent_of[topic] or topic, topic)
        return {topic: place for place, topic in enumerate(leader_of.values())}

    def _join(self, topic: int, host: int, with_storyline: bool) -> None:
        former = self.parent_of[topic] if with_storyline else None
        parent = self.parent_of[host] or former or -host
        if former and former != parent:
            if former in self.curated:
                return
            self.merges = {old: parent if new == former else new for old, new in self.merges.items()} | {former: parent}
            self.parent_of = {each: parent if old == former else old for each, old in self.parent_of.items()}
        self.parent_of[topic] = self.parent_of[host] = parent
