from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from clustering.database.prepared import Id, prepared
from clustering.search import (
    Query,
    QueryError,
    find_clusters,
    highlight,
    older_query_text,
    parse_query,
    snippet,
)
from organizer.reading.listing import walk_ids
from organizer.reading.rows import ClusterList, Row
from organizer.reading.views.lists import render_list
from organizer.reading.views.paging import read_page
from organizer.reading.watermarks import latest_watermark
from organizer.search.results import results_of
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes, mutes_for, own_mutes, shows_muted
from organizer.web.access import shared_news
from organizer.web.timeline import timeline_of_seconds
from scraper.models import Story

ATTENTION_BARS = 36
# How many of a cluster's matching stories are tried for a passage that has no muted word.
STORIES_TRIED = 3


@shared_news
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if not text:
        return _render_help(request, text)
    try:
        query = parse_query(text, timezone.get_current_timezone())
    except QueryError as error:
        return _render_help(request, text, error)
    watermark, matches = latest_watermark(), find_clusters(query)
    everything = results_of(matches, Mutes())
    unmuted = results_of(matches, own_mutes(request)) if own_mutes(request) else everything
    candidates = (
        candidate._replace(is_muted=candidate.cluster.pk not in unmuted.story_ids)
        for candidate in walk_ids(list(everything.story_ids), Viewer())
    )
    listed = replace(read_page(request, candidates), watermark=watermark)
    results = everything if shows_muted(request) else unmuted
    _show_matches(listed.rows, query, results.story_ids, mutes_for(request))
    attention = timeline_of_seconds(results.seconds, timezone.get_current_timezone(), ATTENTION_BARS)
    if attention and matches.oldest:
        # Older matches were not counted, and empty bars would say that there were none.
        attention = attention.from_first_story()
    context = {
        "q": query.text,
        "error": None,
        "matches": matches,
        "results": results,
        "attention": attention,
        "older_query": matches.oldest and older_query_text(query, matches.oldest),
    }
    return render_list(request, "search/search.html", listed, context)


def _render_help(request: HttpRequest, text: str, error: QueryError | None = None) -> HttpResponse:
    context = {"q": text, "error": error, "matches": None, "attention": None, "older_query": None}
    return render_list(request, "search/search.html", ClusterList([], latest_watermark()), context)


def _show_matches(rows: list[Row], query: Query, story_ids: dict[int, list[int]], mutes: Mutes) -> None:
    """Highlight the query in each headline, and put a passage of the best matching story in place of the extract."""
    tried = {row.cluster.pk: story_ids[row.cluster.pk][: STORIES_TRIED if mutes.has_words else 1] for row in rows}
    stories = {pk: columns for pk, *columns in _quotable(pk for ids in tried.values() for pk in ids)}
    for row in rows:
        cluster = row.cluster
        row.headline_pieces = highlight(query, cluster.headline, cluster.language)
        for story_id in filter(stories.__contains__, tried[cluster.pk]):
            title, text, outlet, language = stories[story_id]
            if (text or title) == cluster.headline:
                break
            passage = snippet(query, text or title, language)
            if not mutes.hides_text("".join(piece for piece, _ in passage), language):
                row.snippet, row.snippet_outlet, row.snippet_story_id = passage, outlet, story_id
                break


@prepared
def _quotable(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list("pk", "title", "text", "outlet", "language")
