"""The pages that a tracker has beyond those of any profile."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from clustering.engine.text.shortening import shorten
from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from organizer.models import Profile
from organizer.profiles.placements import viewer_of
from organizer.profiles.views.pages import describe_verdicts
from organizer.reading.listing import walk_ids
from organizer.reading.views.lists import render_list
from organizer.reading.views.paging import read_page
from organizer.reading.watermarks import latest_watermark
from organizer.trackers.access import own_tracker
from organizer.trackers.breadth import matches_by_breadth
from organizer.trackers.editing import TrackerError, first_headline, give_feedback, set_breadth
from organizer.visibility.mutes import mutes_for, own_mutes
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, number, numbers
from scraper.models import Story

VERDICTS = {"relevant": True, "rejected": False, "unjudged": None}
CONFIRMATIONS = {
    True: "“{tracker}” now takes “{item}” as an example.",
    False: "“{item}” now stays out of “{tracker}”. You can take that back under Your feedback.",
    None: "“{tracker}” has forgotten your verdict on “{item}”.",
}


@require_POST
def feedback(request: SignedInRequest, profile_id: int) -> HttpResponse:
    """The verdict is in the button's address, and the button's name and value say which cluster or story it is on."""
    tracker = own_tracker(request.user, profile_id)
    clusters = clusters_in_order(numbers(request.POST, "cluster"))
    stories = list(Story.objects.filter(pk__in=numbers(request.POST, "story")))
    if request.GET.get("verdict") not in VERDICTS:
        raise Http404
    relevant = VERDICTS[request.GET["verdict"]]
    try:
        give_feedback(tracker, relevant, clusters=clusters, stories=stories)
    except TrackerError as error:
        messages.error(request, str(error))
        return go_back(request)
    item = shorten(first_headline(request.user, clusters, stories), 70)
    messages.success(request, CONFIRMATIONS[relevant].format(tracker=tracker, item=item))
    above = number(request.GET, "above")
    return go_back(request, f"cluster-{above}" if above else "")


def matches(request: SignedInRequest, profile_id: int) -> HttpResponse:
    """Everything that the tracker follows, newest first. Given another breadth, what that would add or leave out."""
    tracker = own_tracker(request.user, profile_id)
    asked = (request.POST if request.method == "POST" else request.GET).get("breadth")
    breadth = next((step for step in Profile.Breadth if str(step.value) == asked), Profile.Breadth(tracker.breadth))
    if request.method == "POST":
        set_breadth(tracker, breadth)
        return redirect(tracker)

    watermark, by_breadth = latest_watermark(), matches_by_breadth(tracker)
    current, proposed = by_breadth[tracker.breadth], by_breadth[breadth]
    if breadth == tracker.breadth:
        newest_first = Cluster.objects.filter(pk__in=current).order_by("-last_published", "-pk")
        cluster_ids = list(newest_first.values_list("pk", flat=True))
    else:
        changed = set(current) ^ set(proposed)
        cluster_ids = [pk for pk in max(current, proposed, key=len) if pk in changed]
    mutes = mutes_for(request)
    listed = replace(
        read_page(request, walk_ids(cluster_ids, viewer_of(tracker, own_mutes(request)))), watermark=watermark
    )
    context = {
        "profile": tracker,
        "breadth": breadth,
        "steps": [(step, len(by_breadth[step])) for step in Profile.Breadth],
        "listed_count": len(cluster_ids),
        **describe_verdicts(tracker, mutes),
    }
    return render_list(request, "trackers/matches.html", listed, context)
