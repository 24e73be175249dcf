from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.vary import vary_on_headers

from clustering.lookups import clusters_by_id
from organizer.reading.detail import describe_cluster
from organizer.reading.read_state import mark_read, read_states
from organizer.visibility.mutes import mutes_for
from organizer.web.access import shared_news
from organizer.web.parameters import is_fragment_request, number


@shared_news
@vary_on_headers("HX-Request")
def cluster(request: HttpRequest, cluster_id: int) -> HttpResponse:
    found = clusters_by_id([cluster_id]).get(cluster_id)
    if found is None:
        raise Http404
    if not found.is_live:
        # Not permanent: a merge can be undone.
        return redirect(reverse("cluster", args=[found.survivor_id], query=request.GET))
    user, since = request.user, number(request.GET, "since")
    state = read_states(user, [found.pk]).get(found.pk) if user.is_authenticated else None
    detail = describe_cluster(found, user, mutes_for(request), state.through if since is None and state else since)
    if user.is_authenticated and (not state or state.new_stories):
        mark_read(user, [found.pk], detail.through)
    template = "reading/clusters/opened_pane.html" if is_fragment_request(request) else "reading/clusters/cluster.html"
    return render(request, template, {"detail": detail, "watermark": detail.through})
