from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from clustering.breaking import breaking_now
from clustering.engine.topics.subjects import SUBJECTS
from clustering.models import Cluster, Topic
from organizer.reading.forms import FilterForm
from organizer.reading.listing import walk
from organizer.reading.rows import list_clusters
from organizer.reading.views.front import read_filtered, render_filtered
from organizer.reading.views.lists import render_list
from organizer.reading.views.paging import read_page
from organizer.reading.watermarks import latest_watermark
from organizer.topics.chapters import chapters_of, in_sections, leading_events, totals
from organizer.topics.listing import newest_clusters
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import mutes_for, own_mutes
from organizer.visibility.topics import visible_topic, visible_topics
from organizer.web.access import shared_news
from organizer.web.paging import in_growing_steps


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
    if not shown.is_live:
        return redirect(reverse("topic", args=[shown.survivor_id], query=request.GET))
    if shown.is_parent:
        return _storyline(request, shown)
    if not (shown.curated or shown.clusters.listed().exists()):
        raise Http404
    context = {"topic": visible_topic(shown, mutes_for(request))}
    return _render_thread(request, "topics/topic.html", shown.clusters.listed(), context)


@shared_news
def breaking(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    return render_filtered(request, "topics/breaking.html", form, read_filtered(request, form, _breaking(form)))


def _breaking(form: FilterForm) -> Iterator[list[Cluster]]:
    fastest_first = [each.cluster_id for each in breaking_now()]
    clusters = form.filters.clusters().filter(pk__in=fastest_first)
    yield sorted(clusters, key=lambda cluster: fastest_first.index(cluster.pk))


def _render_topics(request: HttpRequest, template: str, topics: QuerySet[Topic]) -> HttpResponse:
    form = FilterForm(request.GET)
    listed = read_filtered(request, form, newest_clusters(topics.filter(parent=None), form.filters, own_mutes(request)))
    of_rows = Topic.objects.filter(pk__in=[row.cluster.topic_id for row in listed.rows]).select_related("parent")
    listed_as = {each.pk: each.storyline or each for each in of_rows}
    # Only a topic of several clusters is named above its row.
    visible = visible_topics([each for each in listed_as.values() if each.cluster_count > 1], mutes_for(request))
    named = {pk: visible.get(each.pk) for pk, each in listed_as.items()}
    return render_filtered(request, template, form, listed, topics=named)


def _storyline(request: HttpRequest, shown: Topic) -> HttpResponse:
    if not (shown.cluster_count or shown.curated):
        raise Http404
    only_topic = shown.children.filter(cluster_count=shown.cluster_count).first()
    # An editor's storyline keeps its page, where it can be renamed before it has a second topic.
    if only_topic and not shown.curated:
        return redirect(reverse("topic", args=[only_topic.pk], query=request.GET))
    mutes, chapters, clusters = mutes_for(request), chapters_of(shown), Cluster.objects.listed().under([shown.pk])
    events = request.GET.get("events") if chapters else "all"
    context = {"topic": visible_topic(shown, mutes), "totals": totals(clusters), "has_chapters": bool(chapters)}
    if events in ("all", "other"):
        clusters = clusters.exclude(topic__in=chapters) if events == "other" else clusters
        return _render_thread(request, "topics/storyline.html", clusters, context | {"events": events})
    watermark = latest_watermark()
    listed = list_clusters(leading_events(clusters, chapters, own_mutes(request)), Viewer(mutes), watermark)
    sections = in_sections(listed.rows, shown, chapters, mutes)
    return render_list(request, "topics/storyline.html", listed, context | {"events": "", "sections": sections})


def _render_thread(
    request: HttpRequest, template: str, clusters: QuerySet[Cluster], context: dict[str, Any]
) -> HttpResponse:
    oldest_first = request.GET.get("order") == "oldest"
    clusters = clusters.order_by("first_published", "pk")
    steps = in_growing_steps(clusters if oldest_first else clusters.reverse())
    listed = read_page(request, walk(steps, Viewer(own_mutes(request))))
    return render_list(request, template, listed, context | {"oldest_first": oldest_first})
