from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.history import list_corrections
from clustering.corrections.undo import undo_correction
from organizer.corrections.views.common import editors_only, with_undo_button
from organizer.reading.access import cluster_or_404
from organizer.web.access import SignedInRequest
from organizer.web.paging import PAGE_SIZE, page_links, page_number
from organizer.web.parameters import go_back, number


@editors_only
def history(request: SignedInRequest) -> HttpResponse:
    cluster_id, page = number(request.GET, "cluster"), page_number(request)
    cluster = cluster_or_404(cluster_id) if cluster_id else None
    found = list(list_corrections(cluster.pk if cluster else None)[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1])
    context = {"cluster": cluster, "corrections": found[:PAGE_SIZE]} | page_links(page, len(found) > PAGE_SIZE)
    return render(request, "corrections/history.html", context)


@editors_only
@require_POST
def undo(request: SignedInRequest, correction_id: int) -> HttpResponse:
    try:
        messages.success(request, f"Undone: {undo_correction(request.user, correction_id)}.")
    except CorrectionError as error:
        text, cause = f"Nothing was undone. {error}", error.cause if isinstance(error, ConflictError) else None
        messages.error(request, with_undo_button(text, cause, "Undo that") if cause else text)
    return go_back(request)
