"""What a tracker would follow at each step of its narrow-to-broad control."""

from clustering.engine.tracking.thresholds import BY_BREADTH
from organizer.models import Profile
from organizer.profiles.comparison import entries_shown
from organizer.profiles.placements import placements_of
from organizer.profiles.ranking import score_clusters
from organizer.profiles.verdicts import verdicts_of


def matches_by_breadth(profile: Profile) -> dict[int, list[int]]:
    """Cluster ids, surest first. Nothing is saved."""
    pinned, hidden = placements_of(profile)
    scores, _ = score_clusters(verdicts_of(profile), [*pinned, *entries_shown(profile.snapshots.latest())])
    ordered = sorted(scores.keys() - hidden, key=lambda pk: (-scores[pk], pk))
    return {
        breadth: [pk for pk in ordered if scores[pk] > threshold or pk in pinned]
        for breadth, threshold in BY_BREADTH.items()
    }
