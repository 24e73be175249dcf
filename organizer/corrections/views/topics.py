from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from clustering.corrections.history import latest_correction
from clustering.corrections.models import Correction
from clustering.corrections.storylines import create_storyline, move_topic
from clustering.corrections.suggestions import search_clusters, similar_clusters, storylines_of, topics_of
from clustering.corrections.topics import create_topic, move_cluster, rename_topic
from clustering.models import Topic
from organizer.corrections.views.common import attempt, editors_only, offer_clusters, read_search, render_form
from organizer.reading.access import cluster_or_404
from organizer.web.access import SignedInRequest
from organizer.web.parameters import number


@editors_only
def move(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    def correct() -> Correction:
        seen = number(request.POST, "seen")
        if "name" in request.POST:
            return create_topic(request.user, request.POST.get("name", ""), [cluster_id], seen)
        return move_cluster(request.user, cluster_id, number(request.POST, "target") or 0, seen)

    if done := attempt(request, correct):
        return done
    seen, cluster = latest_correction(), cluster_or_404(cluster_id)
    context = offer_clusters(request, cluster, lambda: similar_clusters(cluster))
    query = context["searched"]
    topics = topics_of(context["offered"], cluster.topic_id, query.text if query else "")
    return render_form(request, "move_cluster", context | {"seen": seen, "topics": topics})


@editors_only
def move_to_storyline(request: SignedInRequest, topic_id: int) -> HttpResponse:
    def correct() -> Correction:
        form, seen = request.POST, number(request.POST, "seen")
        if "name" in form:
            return create_storyline(request.user, topic_id, form.get("name", ""), seen)
        return move_topic(request.user, topic_id, None if "out" in form else number(form, "target") or 0, seen)

    if done := attempt(request, correct):
        return done
    seen, topic = latest_correction(), get_object_or_404(Topic, pk=topic_id, is_parent=False).survivor
    query, context = read_search(request)
    leading = topic.clusters.listed().order_by("-outlet_count", "pk").first()
    alike = search_clusters(query, 0) if query else similar_clusters(leading) if leading else []
    offered = storylines_of(alike, topic.parent_id, query.text if query else "")
    return render_form(
        request, "move_topic", context | {"seen": seen, "topic": topic, "topics": offered, "searched": query}
    )


@editors_only
def rename(request: SignedInRequest, topic_id: int) -> HttpResponse:
    form = request.POST
    name = "" if "automatic" in form else form.get("name", "")
    if done := attempt(request, lambda: rename_topic(request.user, topic_id, name, number(form, "seen"))):
        return done
    seen, topic = latest_correction(), get_object_or_404(Topic, pk=topic_id)
    return render_form(request, "rename_topic", {"seen": seen, "topic": topic.survivor})
