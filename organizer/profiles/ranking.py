"""Orders the clusters that match a profile."""

import math
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from clustering.engine.tracking.thresholds import BY_BREADTH
from clustering.models import Cluster
from clustering.search import Query, find_clusters, parse_query
from organizer.accounts.preferences import preferences_of
from organizer.models import Profile
from organizer.profiles.verdicts import Verdicts
lazy from clustering.tracking.archive import track

AGE_EXPONENTS: dict[str, float] = {
    Profile.Freshness.STRONG: 1.5,
    Profile.Freshness.BALANCED: 0.5,
    Profile.Freshness.NONE: 0.0,
}
# Without this, a widely reported event that mentions the query in passing outranks older ones that are about it.
QUERY_RELEVANCE_EXPONENT = 1.5
# A tracker's relevance rises steeply around this score. So freshness orders its sure matches, and doubtful ones trail.
HALF_RELEVANT = 2.0
STEEPNESS = 1.5


class Matches(NamedTuple):
    relevance: dict[int, float]  # by cluster, between 0 and 1
    stories: Mapping[int, list[int]]  # by cluster, those that made it match, best first
    terms: list[str]  # those that a tracker follows
    has_older: bool = False  # a query ranks only its newest matches


def score(relevance: float, outlets: int, age_days: float, freshness: str) -> float:
    # A power of age, unlike a half-life, still lets relevance decide among clusters that are all old.
    return relevance * (1 + math.log(max(outlets, 1))) * math.pow(1 + max(age_days, 0), -AGE_EXPONENTS[freshness])


def query_of(profile: Profile) -> Query:
    return parse_query(profile.query, preferences_of(profile.owner).zone)


def find_matches(profile: Profile, verdicts: Verdicts, shown: Collection[int]) -> Matches:
    """A tracker always scores the clusters that it has `shown`, however old they have become."""
    if not profile.is_tracker:
        found = find_clusters(query_of(profile))
        relevance = {match.cluster_id: match.relevance**QUERY_RELEVANCE_EXPONENT for match in found.clusters}
        return Matches(relevance, {match.cluster_id: match.story_ids for match in found.clusters}, [], found.truncated)
    scores, terms = score_clusters(verdicts, shown)
    threshold = BY_BREADTH[profile.breadth]
    return Matches({pk: _relevance(each) for pk, each in scores.items() if each > threshold}, verdicts.relevant, terms)


def _relevance(tracker_score: float) -> float:
    return 1 / (1 + math.exp(STEEPNESS * (HALF_RELEVANT - tracker_score)))


def score_clusters(verdicts: Verdicts, shown: Collection[int]) -> tuple[dict[int, float], list[str]]:
    """A tracker's score for each candidate, and its terms. The owner's verdicts override the scores."""
    tracked = track(verdicts.relevant, verdicts.rejected, shown)
    return tracked.scores, tracked.words


def rank_clusters(profile: Profile, relevance: Mapping[int, float], now: datetime) -> list[int]:
    """The ids of the matching clusters, best first."""
    clusters = Cluster.objects.filter(pk__in=relevance).values_list("pk", "outlet_count", "last_published")
    if profile.is_tracker:
        # Age counts from the tracker's latest sure match, so that an old storyline is still ordered by time.
        now = max((published for pk, _, published in clusters if relevance[pk] > 0.5), default=now)
    scores = {
        pk: score(relevance[pk], outlets, (now - last_published).total_seconds() / 86400, profile.freshness)
        for pk, outlets, last_published in clusters
    }
    return sorted(scores, key=lambda pk: (-scores[pk], pk))
