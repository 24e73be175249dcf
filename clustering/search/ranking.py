"""How much a story, and then a cluster, is about a query. It is the same on both databases."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clustering.search.query import And, Before, Node, Or, Outlet, Phrase, Query, leaves
from clustering.search.terms import phrase_forms

# News puts its subject first, so the earlier a word appears, the more the story is about it.
IN_TITLE = 1.0
OPENING_START = 0.7
OPENING_DECLINE_PER_CHARACTER = 0.001
IN_PASSING = 0.15

# A cluster is judged partly by its best story, and the rest by the mean of all of them.
BEST_STORY_SHARE = 0.4
# Added to a cluster's size, so that many stories that agree outweigh a lone one.
SIZE_SMOOTHING = 0.5


class Hit(NamedTuple):
    """A matching story in one of its clusters."""

    key: int
    story_id: int
    language: str
    title: str
    opening: str
    cluster_id: int
    cluster_size: int


@dataclass(frozen=True)
class ClusterMatch:
    cluster_id: int
    relevance: float
    story_ids: list[int]


def rank_clusters(query: Query, hits: Sequence[Hit]) -> list[ClusterMatch]:
    """Best first. `hits` come newest first, and equal stories and clusters stay in that order."""
    members = defaultdict(list)
    for hit, score in zip(hits, _score_stories(query.root, hits) or [1.0] * len(hits), strict=True):
        members[hit.cluster_id].append((score, hit))
    # With a source or date filter, a story may have failed to match for that reason alone. It then says nothing against
    # its cluster, so only the matching stories are counted.
    filtered = any(isinstance(leaf, Outlet | Before) for leaf, _ in leaves(query.root))
    matches = []
    for cluster_id, scored in members.items():
        scored.sort(key=lambda member: -member[0])
        best_score, best_hit = scored[0]
        size = len(scored) if filtered else max(len(scored), best_hit.cluster_size)
        mean = math.fsum([score for score, _ in scored]) / (size + SIZE_SMOOTHING)
        relevance = BEST_STORY_SHARE * best_score + (1 - BEST_STORY_SHARE) * mean
        matches.append(ClusterMatch(cluster_id, relevance, [hit.story_id for _, hit in scored]))
    return sorted(matches, key=lambda match: -match.relevance)


def _score_stories(node: Node, hits: Sequence[Hit]) -> list[float] | None:
    """A score for each hit, or None for filters and exclusions, which all hits meet equally."""
    if isinstance(node, Phrase):
        needles = {
            language: [f" {' '.join(form)} " for form in phrase_forms(node.words, language)]
            for language in {hit.language for hit in hits}
        }
        return [_prominence(needles[hit.language], hit) for hit in hits]
    if not isinstance(node, And | Or):
        return None
    parts = [scores for part in node.parts if (scores := _score_stories(part, hits))]
    if isinstance(node, Or):
        return [max(scores) for scores in zip(*parts, strict=True)]
    return [sum(scores) / len(parts) for scores in zip(*parts, strict=True)]


def _prominence(needles: list[str], hit: Hit) -> float:
    best = IN_PASSING
    for needle in needles:
        if needle in hit.title:
            return IN_TITLE
        if (place := hit.opening.find(needle)) >= 0:
            best = max(best, OPENING_START - OPENING_DECLINE_PER_CHARACTER * place)
    return best
