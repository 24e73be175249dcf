"""What every page with a list of clusters shares."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from organizer.reading.detail import describe_cluster
from organizer.reading.read_state import read_states
from organizer.reading.rows import Row, add_timelines
from organizer.visibility.mutes import Mutes
from organizer.web.paging import page_links


def mutes_for(request: HttpRequest) -> Mutes:
    """Read once a request."""
    if "mutes" not in vars(request):
        vars(request)["mutes"] = Mutes() if request.GET.get("muted") == "show" else Mutes.of(request.user)
    mutes: Mutes = vars(request)["mutes"]
    return mutes


def render_rows(
    request: HttpRequest, template: str, rows: list[Row], mark: int, context: dict[str, Any]
) -> HttpResponse:
    """The list, with its first cluster in the pane. `mark` is the latest one from before the rows were read."""
    mutes = mutes_for(request)
    mutes.reword(row.cluster for row in rows)
    hidden = mutes.hidden_clusters([row.cluster for row in rows if not row.pinned and not row.filed])
    rows = [row for row in rows if row.cluster.pk not in hidden]
    for row in rows:
        row.muted_outlets = mutes.outlets
    if request.user.is_authenticated:
        _add_read_state(request.user, rows)
    add_timelines(rows)
    detail = describe_cluster(rows[0].cluster, request.user, mutes, rows[0].since) if rows else None
    shown = {"rows": rows, "detail": detail, "mark": mark, "muted": len(hidden)}
    return render(request, template, shown | page_links(1, has_next=False) | context)


def _add_read_state(user: User, rows: list[Row]) -> None:
    states = read_states(user, [row.cluster.pk for row in rows])
    for row in rows:
        if state := states.get(row.cluster.pk):
            row.read = not state.new_stories
            # In a profile, "new" means since its last update, whatever has been read.
            if not row.state:
                row.new_stories, row.since = state.new_stories, state.through
