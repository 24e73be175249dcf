"""What every page with a list of clusters shares."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from clustering.lookups import clusters_in_order
from organizer.reading.detail import describe_cluster
from organizer.reading.read_state import read_states
from organizer.reading.rows import ClusterList, Row, add_timelines
from organizer.visibility.mutes import Mutes, mutes_for, shows_muted
from organizer.web.paging import page_links
from organizer.web.parameters import number


def render_list(request: HttpRequest, template: str, listed: ClusterList, context: dict[str, Any]) -> HttpResponse:
    """The list, with a cluster in the pane: the one that `at` names, or else the first."""
    rows = listed.rows
    for row in rows:
        row.shows_muted = shows_muted(request)
    if request.user.is_authenticated:
        _add_read_state(request.user, rows, mutes_for(request))
    add_timelines(rows)
    chosen = [row for row in rows if row.cluster.pk == number(request.GET, "at")] or rows[:1]
    found = clusters_in_order([row.cluster.pk for row in chosen])
    shown = {
        "rows": rows,
        "detail": describe_cluster(found[0], request.user, mutes_for(request), chosen[0].visit) if found else None,
        "watermark": listed.watermark,
        "muted": listed.muted_count,
        "page_starts": listed.starts,
    }
    return render(request, template, shown | page_links(listed.page, listed.has_next) | context)


def _add_read_state(user: User, rows: list[Row], mutes: Mutes) -> None:
    states = read_states(user, [row.cluster.pk for row in rows], mutes)
    for row in rows:
        if state := states.get(row.cluster.pk):
            row.read = not state.new_stories
            # In a profile, "new" means since its last update, whatever has been read.
            if state.new_stories and not row.state:
                row.new_stories, row.read_stories = state.new_stories, state.read_stories
