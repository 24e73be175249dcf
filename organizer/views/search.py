from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from clustering.models import Cluster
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
from organizer.access import shared_news
from organizer.reading.arrivals import latest_mark
from organizer.reading.rows import Row
from organizer.reading.timeline import build_timeline
from organizer.views.lists import PAGE_SIZE, render_rows
from organizer.views.parameters import page_links, page_number
from scraper.models import Story

ATTENTION_BARS = 36


@shared_news
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if not text:
        return render(request, "search.html")
    try:
        query = parse_query(text, timezone.get_current_timezone())
    except QueryError as error:
        return render(request, "search.html", {"q": text, "error": error})
    mark, matches, page = latest_mark(), find_clusters(query), page_number(request)
    rows = _result_rows(query, matches.clusters[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
    context = {
        "q": query.text,
        "matches": matches,
        "attention": build_timeline(matches.published, ATTENTION_BARS),
        "older_query": matches.oldest and older_query_text(query, matches.oldest),
    }
    has_next = len(matches.clusters) > page * PAGE_SIZE
    return render_rows(request, "search.html", rows, mark, context | page_links(page, has_next))


def _result_rows(query: Query, matches: list[ClusterMatch]) -> list[Row]:
    clusters = Cluster.objects.in_bulk([match.cluster_id for match in matches])
    stories = Story.objects.in_bulk([match.story_ids[0] for match in matches])
    rows = []
    for match in matches:
        cluster, story = clusters.get(match.cluster_id), stories.get(match.story_ids[0])
        if cluster is None or story is None:
            continue  # deleted since the search
        rows.append(
            Row(
                cluster,
                headline_pieces=highlight(query, cluster.headline, cluster.language),
                snippet=snippet(query, story.text or story.title, story.language),
                snippet_outlet=story.outlet,
            )
        )
    return rows
