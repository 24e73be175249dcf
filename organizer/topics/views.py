from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from clustering.breaking import breaking_now
from clustering.engine.topics.subjects import SUBJECTS
from clustering.models import Topic
from organizer.reading.forms import FilterForm
from organizer.reading.listing import walk
from organizer.reading.rows import Row
from organizer.reading.views.front import render_filtered, walk_for
from organizer.reading.views.lists import render_rows
from organizer.reading.watermarks import latest_mark
from organizer.topics.listing import newest_clusters
from organizer.web.access import shared_news
from organizer.web.paging import PAGE_SIZE, page_links, page_number, take_page


@shared_news
def topics(request: HttpRequest) -> HttpResponse:
    running = Topic.objects.filter(cluster_count__gt=1).order_by("-rank", "-pk")
    return _render_topics(request, "topics/topics.html", running)


@shared_news
def subject(request: HttpRequest, key: str) -> HttpResponse:
    """Every topic of a subject, even one of a single cluster."""
    if key not in SUBJECTS:
        raise Http404
    newest = Topic.objects.filter(subject=key, cluster_count__gt=0).order_by("-last_published", "-pk")
    return _render_topics(request, "topics/subject.html", newest)


@shared_news
def topic(request: HttpRequest, topic_id: int) -> HttpResponse:
    shown = get_object_or_404(Topic, pk=topic_id)
    if shown.merged_into_id:
        return redirect(reverse("topic", args=[shown.merged_into_id], query=request.GET))
    mark, page = latest_mark(), page_number(request)
    oldest_first = request.GET.get("order") == "oldest"
    clusters = shown.clusters.filter(merged_into=None, story_count__gt=0).order_by("first_published", "pk")
    rows, has_next = take_page(map(Row, walk(clusters if oldest_first else clusters.reverse())), page, PAGE_SIZE)
    context = {"topic": shown, "oldest_first": oldest_first} | page_links(page, has_next)
    return render_rows(request, "topics/topic.html", rows, mark, context)


@shared_news
def breaking(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    fastest_first = [each.cluster_id for each in breaking_now()]
    clusters = walk_for(request, form, form.filters.clusters().filter(pk__in=fastest_first))
    ordered = sorted(clusters, key=lambda cluster: fastest_first.index(cluster.pk))
    return render_filtered(request, "topics/breaking.html", form, map(Row, ordered))


def _render_topics(request: HttpRequest, template: str, topics: QuerySet[Topic]) -> HttpResponse:
    form = FilterForm(request.GET)
    steps = newest_clusters(topics, form.filters)
    rows = (Row(cluster) for step in steps for cluster in walk_for(request, form, step))
    return render_filtered(request, template, form, rows)
