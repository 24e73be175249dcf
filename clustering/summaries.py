"""The fields of a cluster that follow from its stories."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from clustering.database.ids import among
from clustering.engine.summaries.headlines import present
from clustering.models import Cluster, Membership
from scraper.models import Story

LEADING_OUTLETS = 4
# A cluster that is this much newer ranks as high as one with 2.7 (e) times the outlets.
RANK_SECONDS = 12 * 3600


class Member(NamedTuple):
    story_id: int
    published: datetime
    outlet: str
    main: bool
    reprint_of: int | None


class Tally(NamedTuple):
    """A cluster's counts, dates and rank. The fields have the same names as those of `Cluster`."""

    first_report_id: int
    leading_outlets: list[str]
    outlet_count: int
    story_count: int
    reprint_count: int
    first_published: datetime
    last_published: datetime
    rank: float


def read_members(cluster_ids: Collection[int]) -> dict[int, list[Member]]:
    members = defaultdict(list)
    rows = Membership.objects.filter(cluster__in=among(cluster_ids)).values_list(
        "cluster_id", "story_id", "published", "story__outlet", "main", "reprint_of"
    )
    for cluster_id, story_id, published, outlet, main, reprint_of in rows:
        members[cluster_id].append(Member(story_id, published, outlet, main, reprint_of))
    return members


def tally(members: Sequence[Member]) -> Tally:
    """A secondary membership counts as a story, but adds no outlet and changes no date."""
    own = sorted(
        [member for member in members if member.main] or members, key=lambda member: (member.published, member.story_id)
    )
    originals = [member for member in own if member.reprint_of is None] or own
    outlets = Counter(member.outlet for member in originals if member.outlet)
    # The rank uses a recent story but not the newest, so that one late report cannot bring an old event back to the
    # top.
    recent = originals[len(originals) * 2 // 3 if len(originals) > 3 else len(originals) // 2].published
    return Tally(
        first_report_id=own[0].story_id,
        leading_outlets=[outlet for outlet, _ in outlets.most_common(LEADING_OUTLETS)],
        outlet_count=max(len(outlets), 1),
        story_count=len(members),
        reprint_count=sum(member.reprint_of is not None for member in members),
        first_published=own[0].published,
        last_published=own[-1].published,
        rank=math.log(max(len(outlets), 1)) + recent.timestamp() / RANK_SECONDS,
    )


def refresh_summaries(cluster_ids: Collection[int]) -> None:
    """Recount these clusters.

    One that has lost its central story is headed by its first until the writer rebuilds it.
    """
    members_of = read_members(cluster_ids)
    for cluster in Cluster.objects.filter(pk__in=members_of):
        members = members_of[cluster.pk]
        counted = tally(members)
        fields = counted._asdict()
        if cluster.headline_story_id not in {member.story_id for member in members if member.main}:
            story = Story.objects.get(pk=counted.first_report_id)
            headline, extract = present(story.title, story.text, story.outlet)
            fields |= {"headline_story": story, "extract": extract, "extract_outlet": story.outlet}
            fields["headline"] = cluster.headline if cluster.renamed else headline
        Cluster.objects.filter(pk=cluster.pk).update(**fields)
