from typing import Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from clustering.models import Cluster
from organizer.api.access import SHARED_NEWS
from organizer.api.inputs import Text
from organizer.api.paging import Page, Paging, take_rows
from organizer.reading.access import cluster_or_404
from organizer.reading.filters import Filters
from organizer.reading.schemas import ClusterSummary, StoryHeading, heading_of, summarise

router = Router(tags=["Clusters"], auth=SHARED_NEWS)

ORDERS = {"top": "-rank", "latest": "-last_published", "id": "id"}
MEMBERS_SHOWN = 1000


class ClusterQuery(Paging):
    order: Literal["top", "latest", "id"] = Field("top", description="Only `id` holds still while stories arrive.")
    period: Literal["day", "week", "month", "all"] = "all"
    category: Text = ""
    source: Text = Field("", description="An outlet's exact name.")
    language: Text = ""


class Member(StoryHeading):
    main: bool = Field(description="False if this is the story's second cluster.")
    score: float | None = Field(description="Null for the story that opened the cluster.")
    terms: list[str] = Field(description="The shared terms that put it here.")
    reprint_of: int | None


class ClusterDetail(ClusterSummary):
    first_report: int | None
    continues: int | None = Field(description="The full cluster whose overflow this is.")
    stories: list[Member] = Field(description=f"The newest {MEMBERS_SHOWN:,}. `/stories?cluster=` has all, with text.")


@router.get("/clusters", response=Page[ClusterSummary])
def list_clusters(request: HttpRequest, query: Query[ClusterQuery]) -> Page[ClusterSummary]:
    clusters = Filters(query.period, query.category, query.source, query.language).clusters()
    if query.period != "all" and query.order != "latest":
        # Start from the period. Walking the order's index, its last page would read the whole archive.
        clusters = Cluster.objects.filter(pk__in=clusters.values("pk"))
    page, following = take_rows(request, clusters, query, ORDERS[query.order])
    return Page[ClusterSummary](items=list(summarise(page).values()), next=following)


@router.get("/clusters/{int:cluster_id}", response=ClusterDetail)
def read_cluster(request: HttpRequest, cluster_id: int) -> ClusterDetail:
    """The id of a merged cluster gives the cluster that it is now part of."""
    cluster = cluster_or_404(cluster_id)
    memberships = cluster.memberships.select_related("story").defer("story__text").order_by("-published", "-story_id")
    members = [
        Member(
            **dict(heading_of(member.story)),
            main=member.main,
            score=member.score,
            terms=member.terms,
            reprint_of=member.reprint_of_id,
        )
        for member in memberships[:MEMBERS_SHOWN]
    ]
    return ClusterDetail(
        **dict(summarise([cluster])[cluster.pk]),
        first_report=cluster.first_report_id,
        continues=cluster.continues_id,
        stories=members,
    )
