"""The lists that everyone shares: top and latest."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from clustering.models import Cluster
from organizer.reading.filters import Filters
from organizer.reading.forms import FilterForm
from organizer.reading.listing import limit_each_topic, walk
from organizer.reading.rows import Row
from organizer.reading.views.lists import render_rows
from organizer.reading.watermarks import latest_mark
from organizer.web.access import shared_news
from organizer.web.paging import PAGE_SIZE, page_links, page_number, take_page


@shared_news
def top(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    clusters = form.filters.by_prominence()
    return render_filtered(request, "reading/top.html", form, limit_each_topic(walk_for(request, form, clusters)))


@shared_news
def latest(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    clusters = form.filters.clusters().order_by("-last_published", "-pk")
    return render_filtered(request, "reading/latest.html", form, map(Row, walk_for(request, form, clusters)))


def walk_for(request: HttpRequest, form: FilterForm, clusters: QuerySet[Cluster] | list[Cluster]) -> Iterator[Cluster]:
    return walk(clusters, unread_by=request.user if form.filters.unread and request.user.is_authenticated else None)


def render_filtered(request: HttpRequest, template: str, form: FilterForm, rows: Iterator[Row]) -> HttpResponse:
    mark, page = latest_mark(), page_number(request)
    shown, has_next = take_page(rows, page, PAGE_SIZE)
    context = {"filter_form": form, "narrowed": form.filters not in (Filters(), Filters(unread=True))}
    return render_rows(request, template, shown, mark, context | page_links(page, has_next))
