from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from clustering.database.ids import among
from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_in_order
from clustering.search import (
    ClusterMatch,
    Query,
    QueryError,
    find_clusters,
    highlight,
    older_query_text,
    parse_query,
    snippet,
)
from organizer.reading.rows import ClusterList, Row, list_clusters
from organizer.reading.views.lists import render_list
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes, mutes_for
from organizer.web.access import shared_news
from organizer.web.paging import PAGE_SIZE, page_number, take_page
from organizer.web.timeline import timeline_of_seconds
from scraper.models import Story

ATTENTION_BARS = 36


@shared_news
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if not text:
        return _render_help(request, text)
    try:
        query = parse_query(text, timezone.get_current_timezone())
    except QueryError as error:
        return _render_help(request, text, error)
    watermark, matches, page = latest_watermark(), find_clusters(query), page_number(request)
    on_page, has_next = take_page(matches.clusters, page, PAGE_SIZE)
    clusters, mutes = clusters_in_order([match.cluster_id for match in on_page]), mutes_for(request)
    listed = list_clusters(clusters, Viewer(mutes), watermark, page, has_next)
    _show_matches(listed.rows, query, _quoted_stories(on_page, mutes))
    attention = timeline_of_seconds(matches.seconds, timezone.get_current_timezone(), ATTENTION_BARS)
    if attention and matches.oldest:
        # Older matches were not counted, and empty bars would say that there were none.
        attention = attention.from_first_story()
    context = {
        "q": query.text,
        "error": None,
        "matches": matches,
        "attention": attention,
        "older_query": matches.oldest and older_query_text(query, matches.oldest),
    }
    return render_list(request, "search/search.html", listed, context)


def _render_help(request: HttpRequest, text: str, error: QueryError | None = None) -> HttpResponse:
    context = {"q": text, "error": error, "matches": None, "attention": None, "older_query": None}
    return render_list(request, "search/search.html", ClusterList([], latest_watermark()), context)


def _show_matches(rows: list[Row], query: Query, quoted: dict[int, int]) -> None:
    """Highlight the query in each headline, and put a passage of the quoted story in place of the extract."""
    stories = {pk: columns for pk, *columns in _quotable(quoted.values())}
    for row in rows:
        cluster = row.cluster
        row.headline_pieces = highlight(query, cluster.headline, cluster.language)
        if (story_id := quoted[cluster.pk]) in stories:
            title, text, outlet, language = stories[story_id]
            if (passage := text or title) != cluster.headline:
                row.snippet = snippet(query, passage, language)
                row.snippet_outlet, row.snippet_story_id = outlet, story_id


@prepared
def _quotable(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list("pk", "title", "text", "outlet", "language")


def _quoted_stories(matches: list[ClusterMatch], mutes: Mutes) -> dict[int, int]:
    """For each cluster, the id of its best matching story that is not from a muted outlet, or 0."""
    muted: set[int] = set()
    if mutes.outlets:
        found = Story.objects.filter(pk__in=among(pk for match in matches for pk in match.story_ids))
        muted = {pk for pk, outlet in found.values_list("pk", "outlet") if outlet in mutes.outlets}
    return {match.cluster_id: next((pk for pk in match.story_ids if pk not in muted), 0) for match in matches}
