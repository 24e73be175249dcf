from collections.abc import Callable, Sequence

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.corrections.history import latest_correction
from clustering.corrections.models import Correction
from clustering.corrections.stories import add_stories, create_cluster, move_stories, remove_stories, split_cluster
from clustering.corrections.suggestions import clusters_for_stories
from clustering.models import Membership
from clustering.search import find_clusters
from organizer.corrections.views.common import (
    attempt,
    editors_only,
    given,
    offer_clusters,
    read_search,
    render_form,
)
from organizer.reading.access import cluster_or_404
from organizer.reading.detail import describe_cluster
from organizer.reading.reports import Report, load_reports
from organizer.visibility.mutes import Mutes
from organizer.web.access import SignedInRequest
from organizer.web.parameters import number, numbers

STORIES_SEARCHED = 500
STORIES_OFFERED = 60
_STORIES_OF_A_CLUSTER = 12


@editors_only
def choose(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    """The page for ticking a cluster's stories. Sending it splits them off, or leads on to choosing their target."""
    chosen = numbers(request.POST, "story")
    if chosen and (onward := request.POST.get("onward")) in ("move_stories", "add_stories"):
        return redirect(reverse(onward, args=[cluster_id], query={"story": chosen}))
    done = attempt(request, lambda: split_cluster(request.user, cluster_id, chosen, request.POST.get("name", "")))
    return done or _render_choice(request, cluster_id)


@editors_only
@require_POST
def remove(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    done = attempt(request, lambda: remove_stories(request.user, cluster_id, numbers(request.POST, "story")))
    return done or _render_choice(request, cluster_id)


@editors_only
def move(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    return _send(request, cluster_id, "move", lambda chosen, to: move_stories(request.user, cluster_id, chosen, to))


@editors_only
def add(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    return _send(request, cluster_id, "add", lambda chosen, to: add_stories(request.user, chosen, to))


@editors_only
def create(request: SignedInRequest) -> HttpResponse:
    """The page for making a cluster from stories that the editor ticks over any number of searches."""
    form = given(request)
    chosen, name = numbers(form, "story"), form.get("name", "")
    if "search" in request.POST:
        return redirect(reverse("create_cluster", query={"find": form.get("find", ""), "name": name, "story": chosen}))
    if done := attempt(request, lambda: create_cluster(request.user, chosen, name, number(form, "seen"))):
        return done
    seen, (query, context) = latest_correction(), read_search(request)
    matches = find_clusters(query, STORIES_SEARCHED).clusters if query else []
    found = [story for match in matches for story in match.story_ids[:_STORIES_OF_A_CLUSTER] if story not in chosen]
    context |= {"seen": seen, "chosen": chosen, "selection": _reports(chosen), "searched": query}
    return render_form(request, "create_cluster", context | {"found": _reports(found[:STORIES_OFFERED])})


def _render_choice(request: SignedInRequest, cluster_id: int) -> HttpResponse:
    cluster = cluster_or_404(cluster_id)
    reports = describe_cluster(cluster, request.user, Mutes(), None).reports
    if "doubtful" in request.GET:
        reports.sort(key=lambda report: report.score or 1)
    context = {"cluster": cluster, "reports": reports, "chosen": numbers(given(request), "story")}
    return render_form(request, "stories", context)


def _send(
    request: SignedInRequest, cluster_id: int, verb: str, correct: Callable[[list[int], int], Correction]
) -> HttpResponse:
    """The page for choosing the cluster that the ticked stories are moved or added to."""
    chosen = numbers(given(request), "story")
    if done := attempt(request, lambda: correct(chosen, number(request.POST, "target") or 0)):
        return done
    cluster = cluster_or_404(cluster_id)
    remaining = list(cluster.memberships.filter(story__in=chosen).values_list("story", flat=True))
    if not remaining:
        return _render_choice(request, cluster_id)
    context = offer_clusters(request, cluster, lambda: clusters_for_stories(remaining, cluster.pk))
    return render_form(request, f"{verb}_stories", context | {"selection": _reports(remaining)})


def _reports(story_ids: Sequence[int]) -> list[Report]:
    memberships = Membership.objects.filter(story__in=story_ids, main=True).values_list("pk", flat=True)
    by_story = {report.story_id: report for report in load_reports(memberships).values()}
    return [by_story[story] for story in dict.fromkeys(story_ids) if story in by_story]
