"""The lists that everyone shares: top and latest."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from clustering.models import Cluster
from organizer.reading.filters import Filters
from organizer.reading.forms import FilterForm
from organizer.reading.listing import TopicLimit, walk
from organizer.reading.rows import ClusterList
from organizer.reading.views.lists import read_page, render_list
from organizer.web.access import shared_news


@shared_news
def top(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    limit = TopicLimit()
    listed = read_page(request, limit.apply(walk_for(request, form, form.filters.by_prominence())))
    for row in listed.rows:
        row.more_in_topic = row.cluster.pk in limit.last_shown_ids
    return render_filtered(request, "reading/top.html", form, listed)


@shared_news
def latest(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    clusters = form.filters.clusters().order_by("-last_published", "-pk")
    return render_filtered(request, "reading/latest.html", form, read_page(request, walk_for(request, form, clusters)))


def walk_for(request: HttpRequest, form: FilterForm, clusters: QuerySet[Cluster] | list[Cluster]) -> Iterator[Cluster]:
    return walk(clusters, unread_by=request.user if form.filters.unread and request.user.is_authenticated else None)


def render_filtered(
    request: HttpRequest, template: str, form: FilterForm, listed: ClusterList, **context: object
) -> HttpResponse:
    narrowed = form.filters not in (Filters(), Filters(unread=True))
    return render_list(request, template, listed, {"filter_form": form, "narrowed": narrowed, **context})
