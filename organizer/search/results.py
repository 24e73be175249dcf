"""A search's matches as one user sees them."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_in_order
from clustering.search import Matches
from organizer.reading.membership_columns import Seconds
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.visibility.mutes import Mutes
from organizer.visibility.stories import unmuted_stories
from scraper.models import Story


class Results(NamedTuple):
    # By cluster, its matching stories. Both come best first.
    story_ids: dict[int, list[int]]
    # When each of those stories was published, counted from 1970.
    seconds: list[float]


def results_of(matches: Matches, mutes: Mutes) -> Results:
    """Without muted clusters and stories, and so without the clusters that only muted stories made match."""
    matching = {match.cluster_id: match.story_ids for match in matches.clusters}
    if not mutes:
        return Results(matching, matches.seconds)
    visible = visible_clusters(clusters_in_order(list(matching)), Viewer(mutes))
    shown = unmuted_stories({pk for cluster_id in visible for pk in matching[cluster_id]}, mutes)
    remaining = {cluster_id: [pk for pk in matching[cluster_id] if pk in shown] for cluster_id in visible}
    return Results({pk: ids for pk, ids in remaining.items() if ids}, [second for (second,) in _published(shown)])


@prepared
def _published(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list(Seconds("published"))
