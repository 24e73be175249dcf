"""The lists that everyone shares: top and latest."""

from collections.abc import Iterable, Iterator

from django.http import HttpRequest, HttpResponse

from clustering.models import Cluster
from organizer.reading.filters import Filters
from organizer.reading.forms import FilterForm
from organizer.reading.listing import Candidate, TopicLimit, walk
from organizer.reading.rows import ClusterList
from organizer.reading.views.lists import render_list
from organizer.reading.views.paging import read_page
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import own_mutes
from organizer.web.access import shared_news
from organizer.web.paging import in_growing_steps


@shared_news
def top(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    limit = TopicLimit()
    candidates = walk_for(request, form, in_growing_steps(form.filters.by_prominence()))
    listed = read_page(request, limit.apply(candidates), shrinks=form.filters.unread)
    for row in listed.rows:
        row.more_in_topic = row.cluster.pk in limit.last_shown_ids
    return render_filtered(request, "reading/top.html", form, listed)


@shared_news
def latest(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    steps = in_growing_steps(form.filters.clusters().order_by("-last_published", "-pk"))
    return render_filtered(request, "reading/latest.html", form, read_filtered(request, form, steps))


def walk_for(request: HttpRequest, form: FilterForm, steps: Iterable[list[Cluster]]) -> Iterator[Candidate]:
    unread_by = request.user if form.filters.unread and request.user.is_authenticated else None
    return walk(steps, Viewer(own_mutes(request)), unread_by)


def read_filtered(request: HttpRequest, form: FilterForm, steps: Iterable[list[Cluster]]) -> ClusterList:
    return read_page(request, walk_for(request, form, steps), shrinks=form.filters.unread)


def render_filtered(
    request: HttpRequest, template: str, form: FilterForm, listed: ClusterList, **context: object
) -> HttpResponse:
    narrowed = form.filters not in (Filters(), Filters(unread=True))
    return render_list(request, template, listed, {"filter_form": form, "narrowed": narrowed, **context})
