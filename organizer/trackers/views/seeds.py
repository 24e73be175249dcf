"""Starting a tracker from one cluster or story, or from several that are ticked in a list."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from clustering.search import QueryError, find_clusters, parse_query
from organizer.accounts.preferences import preferences_of
from organizer.reading.access import cluster_or_404
from organizer.trackers.editing import MOST_AT_ONCE, TrackerError, start_tracker
from organizer.visibility.clusters import Viewer, chosen_cluster, visible_clusters
from organizer.visibility.mutes import mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.paging import PAGE_SIZE
from organizer.web.parameters import go_back, number, numbers
from scraper.models import Story


def choose(request: SignedInRequest) -> HttpResponse:
    find, mutes = request.GET.get("find", "").strip(), mutes_for(request)
    offered: list[Cluster] = []
    context: dict[str, object] = {"find": find, "cluster": None, "stories": [], "error": ""}
    if cluster_id := number(request.GET, "cluster"):
        cluster = cluster_or_404(cluster_id)
        members = cluster.memberships.filter(reprint_of=None).select_related("story")
        stories = [each.story for each in members.order_by("published")[:MOST_AT_ONCE]]
        context |= {
            "cluster": chosen_cluster(cluster, mutes),
            "stories": [
                story for story in stories if not mutes.hides_story(story.outlet, story.title, cluster.language)
            ],
        }
    elif find:
        try:
            found = find_clusters(parse_query(find, preferences_of(request.user).zone)).clusters
            offered = clusters_in_order([match.cluster_id for match in found[:PAGE_SIZE]])
        except QueryError as error:
            context["error"] = str(error)
    else:
        offered = list(Cluster.objects.listed().order_by("-rank")[:PAGE_SIZE])
    context["clusters"] = list(visible_clusters(offered, Viewer(mutes)).values())
    return render(request, "trackers/new.html", context)


@require_POST
def start(request: SignedInRequest) -> HttpResponse:
    try:
        tracker = start_tracker(
            request.user,
            clusters=clusters_in_order(numbers(request.POST, "cluster")),
            stories=Story.objects.filter(pk__in=numbers(request.POST, "story")),
            name=request.POST.get("name", ""),
        )
    except TrackerError as error:
        messages.error(request, str(error))
        return go_back(request)
    return redirect(tracker)
