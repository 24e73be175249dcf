"""Stores which topics are under which storyline."""

from collections.abc import Collection, Mapping

from clustering.database.ids import among
from clustering.engine.detection.pool import Pool
from clustering.engine.topics.storylines import Nesting, doubled_topics
from clustering.engine.topics.themes import large_topics
from clustering.models import Topic
from scraper.database.raw_sql import run_for_each


def nest_topics(pool: Pool, changed: Collection[int], former_sizes: Mapping[int, int]) -> set[int]:
    """Put topics under the storylines that they belong to, and return those of both that need summarising.

    Topics are looked at when they change. All in memory are when a large one doubles, as it may gather earlier ones.
    """
    large = large_topics(pool)
    if not large:
        return set()
    doubled = doubled_topics({topic: large[topic] for topic in changed if topic in large}, former_sizes)
    stored = Topic.objects.filter(pk__in=among(pool.ids() if doubled else {*changed, *large}))
    rows = list(stored.values_list("pk", "parent", "parent_fixed", "parent__curated"))
    before = {pk: parent for pk, parent, _, _ in rows}
    nesting = Nesting(
        dict(before),
        fixed={pk for pk, _, fixed, _ in rows if fixed},
        curated={parent for _, parent, _, curated in rows if curated},
    )
    nesting.update(pool, changed, doubled)
    return _save(nesting, before)


def _save(nesting: Nesting, before: Mapping[int, int | None]) -> set[int]:
    moved = {topic: parent for topic, parent in nesting.parent_of.items() if parent != before[topic]}
    new = sorted({parent for parent in moved.values() if parent and parent < 0})
    ids = {number: Topic.objects.create(is_parent=True, name="").pk for number in new}
    moves = [(parent and ids.get(parent, parent), topic) for topic, parent in moved.items()]
    run_for_each("UPDATE clustering_topic SET parent_id = %s WHERE id = %s", moves)
    for absorbed, survivor in nesting.merges.items():
        Topic.objects.filter(parent=absorbed).update(parent=survivor)
    Topic.record_merges(nesting.merges)
    return {*moved, *filter(None, map(before.get, moved))}


def inherit_parents(survivors: Mapping[int, int]) -> set[int]:
    """A topic that absorbs one from a storyline takes its place, unless it has its own. Returns those storylines."""
    nested = Topic.objects.filter(pk__in=among(survivors), parent__isnull=False).order_by("pk")
    parent_of = dict(nested.values_list("pk", "parent"))
    for topic, parent in parent_of.items():
        Topic.objects.filter(pk=survivors[topic], parent=None, parent_fixed=False).update(parent=parent)
    return set(parent_of.values())
