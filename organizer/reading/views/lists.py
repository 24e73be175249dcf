"""What every page with a list of clusters shares."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from organizer.reading.detail import describe_cluster
from organizer.reading.read_state import read_states
from organizer.reading.rows import ClusterList, Row, add_timelines, list_clusters
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import mutes_for
from organizer.web.paging import PAGE_SIZE, page_links, page_number, take_page


def read_page(request: HttpRequest, clusters: Iterator[Cluster]) -> ClusterList:
    """The page that the request asks for, out of clusters that have not been read from the database yet."""
    watermark, page = latest_watermark(), page_number(request)
    on_page, has_next = take_page(clusters, page, PAGE_SIZE)
    return list_clusters(on_page, Viewer(mutes_for(request)), watermark, page, has_next)


def render_list(request: HttpRequest, template: str, listed: ClusterList, context: dict[str, Any]) -> HttpResponse:
    """The list, with its first cluster in the pane."""
    rows = listed.rows
    if request.user.is_authenticated:
        _add_read_state(request.user, rows)
    add_timelines(rows)
    first = clusters_in_order([row.cluster.pk for row in rows[:1]])
    detail = describe_cluster(first[0], request.user, mutes_for(request), rows[0].since) if first else None
    shown = {"rows": rows, "detail": detail, "watermark": listed.watermark, "muted": listed.muted_count}
    return render(request, template, shown | page_links(listed.page, listed.has_next) | context)


def _add_read_state(user: User, rows: list[Row]) -> None:
    states = read_states(user, [row.cluster.pk for row in rows])
    for row in rows:
        if state := states.get(row.cluster.pk):
            row.read = not state.new_stories
            # In a profile, "new" means since its last update, whatever has been read.
            if not row.state:
                row.new_stories, row.since = state.new_stories, state.through
