from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from organizer.operations import status
from organizer.operations.heartbeat import is_any_heartbeat_late, is_work_being_done
from organizer.web.access import administrators_only


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        is_healthy = is_work_being_done()
    except Error:
        is_healthy = False
    if is_healthy:
        return HttpResponse("ok\n", content_type="text/plain")
    return HttpResponse("failing\n", content_type="text/plain", status=503)


@administrators_only
def status_page(request: HttpRequest) -> HttpResponse:
    # A busy database is often locked for a moment, so that is worth saying only once a heartbeat is overdue.
    unwritable = status.why_unwritable() if is_any_heartbeat_late() else ""
    jobs = status.read_jobs(is_writable=not unwritable)
    context = {
        "unwritable": unwritable,
        "jobs": jobs,
        "is_stalled": any(job.problem for job in jobs),
        "backlog": status.read_backlog(),
        "failing_count": status.failing_sources().count(),
        "failing_sources": status.failing_sources()[: status.ROWS_LISTED],
        "set_aside": status.stories_set_aside(),
    }
    return render(request, "operations/status.html", context)


@require_POST
@administrators_only
def retry_set_aside(request: HttpRequest) -> HttpResponse:
    messages.success(request, f"Stories to be tried again: {status.retry_stories_set_aside():,}.")
    return redirect("status")
