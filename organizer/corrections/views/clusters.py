from django.http import HttpResponse

from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.history import latest_correction
from clustering.corrections.links import add_link, remove_link
from clustering.corrections.models import Correction
from clustering.corrections.suggestions import similar_clusters
from clustering.links import links_of
from clustering.models import Link
from organizer.corrections.views.common import attempt, editors_only, offer_clusters, render_form
from organizer.reading.access import cluster_or_404
from organizer.web.access import SignedInRequest
from organizer.web.parameters import number


@editors_only
def merge(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    if done := attempt(request, lambda: merge_clusters(request.user, cluster_id, number(request.POST, "target") or 0)):
        return done
    cluster = cluster_or_404(cluster_id)
    return render_form(request, "merge", offer_clusters(request, cluster, lambda: similar_clusters(cluster)))


@editors_only
def rename(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    form = request.POST
    name = "" if "automatic" in form else form.get("name", "")
    if done := attempt(request, lambda: rename_cluster(request.user, cluster_id, name, number(form, "seen"))):
        return done
    return render_form(request, "rename_cluster", {"seen": latest_correction(), "cluster": cluster_or_404(cluster_id)})


@editors_only
def links(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    def correct() -> Correction:
        other, kind = number(request.POST, "target") or 0, request.POST.get("kind", "")
        if "remove" in request.POST:
            return remove_link(request.user, cluster_id, other, kind)
        return add_link(request.user, cluster_id, other, kind, request.POST.get("note", ""))

    if done := attempt(request, correct):
        return done
    cluster = cluster_or_404(cluster_id)
    context = offer_clusters(request, cluster, lambda: similar_clusters(cluster))
    return render_form(request, "links", context | {"links": links_of(cluster), "kinds": Link.Kind.choices})
