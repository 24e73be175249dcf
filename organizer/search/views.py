from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from clustering.database.ids import among
from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_by_id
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
from organizer.reading.rows import Row
from organizer.reading.views.lists import mutes_for, render_rows
from organizer.reading.watermarks import latest_mark
from organizer.visibility.mutes import Mutes
from organizer.web.access import shared_news
from organizer.web.paging import PAGE_SIZE, page_links, page_number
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
    mark, matches, page = latest_mark(), find_clusters(query), page_number(request)
    rows = _result_rows(query, matches.clusters[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], mutes_for(request))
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
    has_next = len(matches.clusters) > page * PAGE_SIZE
    return render_rows(request, "search/search.html", rows, mark, context | page_links(page, has_next))


def _render_help(request: HttpRequest, text: str, error: QueryError | None = None) -> HttpResponse:
    context = {"q": text, "error": error, "matches": None, "attention": None, "older_query": None}
    return render_rows(request, "search/search.html", [], latest_mark(), context)


def _result_rows(query: Query, matches: list[ClusterMatch], mutes: Mutes) -> list[Row]:
    clusters = clusters_by_id(match.cluster_id for match in matches)
    mutes.reword(clusters.values())
    quoted = _quoted_stories(matches, mutes)
    stories = {pk: columns for pk, *columns in _quotable(quoted.values())}
    rows = []
    for match in matches:
        cluster = clusters.get(match.cluster_id)
        if cluster is None:
            continue  # deleted since the search
        row = Row(cluster, headline_pieces=highlight(query, cluster.headline, cluster.language))
        if (story_id := quoted[cluster.pk]) in stories:
            title, text, outlet, language = stories[story_id]
            if (passage := text or title) != cluster.headline:
                row.snippet = snippet(query, passage, language)
                row.snippet_outlet, row.snippet_story_id = outlet, story_id
        rows.append(row)
    return rows


@prepared
def _quotable(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list("pk", "title", "text", "outlet", "language")


def _quoted_stories(matches: list[ClusterMatch], mutes: Mutes) -> dict[int, int]:
    """By each cluster, its best match that is not from a muted outlet."""
    muted: set[int] = set()
    if mutes.outlets:
        found = Story.objects.filter(pk__in=among(pk for match in matches for pk in match.story_ids))
        muted = {pk for pk, outlet in found.values_list("pk", "outlet") if outlet in mutes.outlets}
    return {match.cluster_id: next((pk for pk in match.story_ids if pk not in muted), 0) for match in matches}
