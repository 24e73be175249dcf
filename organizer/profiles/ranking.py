"""Orders the clusters that match a profile."""

import math
from datetime import datetime

from clustering.models import Cluster
from clustering.search import Query, find_clusters, parse_query
from organizer.models import Profile
from organizer.reading.preferences import preferences_of

AGE_EXPONENTS: dict[str, float] = {
    Profile.Freshness.STRONG: 1.5,
    Profile.Freshness.BALANCED: 0.5,
    Profile.Freshness.NONE: 0.0,
}


def score(relevance: float, outlets: int, age_days: float, freshness: str) -> float:
    # A power of age, unlike a half-life, still lets relevance decide among clusters that are all old.
    return relevance * (1 + math.log(max(outlets, 1))) * math.pow(1 + max(age_days, 0), -AGE_EXPONENTS[freshness])


def query_of(profile: Profile) -> Query:
    return parse_query(profile.query, preferences_of(profile.owner).zone)


def rank_clusters(profile: Profile, now: datetime) -> list[int]:
    """The ids of the matching clusters, best first."""
    relevance = {match.cluster_id: match.relevance for match in find_clusters(query_of(profile)).clusters}
    clusters = Cluster.objects.filter(pk__in=relevance).values_list("pk", "outlet_count", "last_published")
    scores = {
        pk: score(relevance[pk], outlets, (now - last_published).total_seconds() / 86400, profile.freshness)
        for pk, outlets, last_published in clusters
    }
    return sorted(scores, key=lambda pk: (-scores[pk], pk))
