from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from clustering.models import Cluster
from clustering.search import find_clusters, older_query_text, parse_query
from organizer.accounts.preferences import preferences_of
from organizer.api.access import SHARED_NEWS
from organizer.api.inputs import Text
from organizer.api.paging import Page, Paging, take_items
from organizer.reading.schemas import ClusterSummary, summarise

router = Router(tags=["Search"], auth=SHARED_NEWS)


class SearchQuery(Paging):
    q: Text = Field(description='Words, "a phrase", OR, NOT, brackets, source:, lang:, before: and after:.')


class Match(ClusterSummary):
    relevance: float
    matching_stories: list[int] = Field(description="Best first.")


class Results(Page[Match]):
    cluster_count: int
    story_count: int = Field(description="How many matching stories were ranked.")
    older_query: str | None = Field(description="If only the newest matches were ranked, the query for the rest.")


@router.get("/search", response=Results)
def search_clusters(request: HttpRequest, query: Query[SearchQuery]) -> Results:
    parsed = parse_query(query.q, preferences_of(request.user).zone)
    matches = find_clusters(parsed)
    page, following = take_items(request, matches.clusters, query)
    summaries = summarise(Cluster.objects.filter(pk__in=[match.cluster_id for match in page]))
    return Results(
        items=[
            Match(**dict(summary), relevance=match.relevance, matching_stories=match.story_ids)
            for match in page
            if (summary := summaries.get(match.cluster_id))
        ],
        next=following,
        cluster_count=len(matches.clusters),
        story_count=matches.story_count,
        older_query=older_query_text(parsed, matches.oldest) if matches.oldest else None,
    )
