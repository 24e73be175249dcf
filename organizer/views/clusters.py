from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.vary import vary_on_headers

from clustering.models import Cluster
from organizer.access import shared_news
from organizer.reading.detail import describe_cluster
from organizer.reading.rows import Row
from organizer.views.lists import PAGE_SIZE, number_parameter, page_links, page_number, render_rows


@shared_news
def top(request: HttpRequest) -> HttpResponse:
    page = page_number(request)
    ranked = Cluster.objects.filter(merged_into=None).order_by("-rank")
    clusters = list(ranked[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1])
    rows = [Row(cluster) for cluster in clusters[:PAGE_SIZE]]
    return render_rows(request, "clusters/top.html", rows, page_links(page, len(clusters) > PAGE_SIZE))


@shared_news
@vary_on_headers("HX-Request")
def cluster(request: HttpRequest, cluster_id: int) -> HttpResponse:
    found = get_object_or_404(Cluster, pk=cluster_id)
    if found.merged_into_id:
        # Not permanent: a merge can be undone.
        return redirect(reverse("cluster", args=[found.merged_into_id], query=request.GET))
    template = "clusters/pane.html" if "HX-Request" in request.headers else "clusters/cluster.html"
    return render(request, template, {"detail": describe_cluster(found, number_parameter(request, "since"))})
