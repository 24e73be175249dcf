from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.vary import vary_on_headers

from clustering.lookups import clusters_by_id
from organizer.reading.detail import describe_cluster
from organizer.reading.read_state import mark_opened, read_clusters
from organizer.reading.visits import Visit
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
    user, mutes = request.user, mutes_for(request)
    detail = describe_cluster(found, user, mutes, Visit.of(request))
    context = {"detail": detail, "watermark": detail.through, "revisit_url": detail.revisit_url}
    if user.is_authenticated:
        asked = number(request.GET, "mark")
        is_saved = mark_opened(user, found.pk, detail.through if asked is None else min(asked, detail.through))
        context |= {"is_unsaved": not is_saved, "is_read": found.pk in read_clusters(user, [found.pk], mutes)}
    template = "reading/clusters/opened_pane.html" if is_fragment_request(request) else "reading/clusters/cluster.html"
    return render(request, template, context)
