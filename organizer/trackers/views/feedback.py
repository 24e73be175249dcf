"""The pages that a tracker has beyond those of any profile."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from clustering.engine.text.shortening import shorten
from clustering.lookups import clusters_in_order
from clustering.models import Cluster
from organizer.models import Profile, SnapshotEntry
from organizer.profiles.access import own_profile
from organizer.profiles.views.pages import describe_verdicts
from organizer.reading.rows import Row
from organizer.reading.views.lists import render_rows
from organizer.reading.watermarks import latest_mark
from organizer.trackers.breadth import matches_by_breadth
from organizer.trackers.editing import TrackerError, give_feedback, set_breadth
from organizer.web.access import SignedInRequest
from organizer.web.paging import PAGE_SIZE, page_links, page_number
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
    tracker = _own_tracker(request, profile_id)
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
    item = shorten(str([*clusters, *stories][0]), 70)
    messages.success(request, CONFIRMATIONS[relevant].format(tracker=tracker, item=item))
    above = number(request.GET, "above")
    return go_back(request, f"cluster-{above}" if above else "")


def matches(request: SignedInRequest, profile_id: int) -> HttpResponse:
    """Everything that the tracker follows, newest first. Given another breadth, what that would add or leave out."""
    tracker = _own_tracker(request, profile_id)
    asked = (request.POST if request.method == "POST" else request.GET).get("breadth")
    breadth = next((step for step in Profile.Breadth if str(step.value) == asked), Profile.Breadth(tracker.breadth))
    if request.method == "POST":
        set_breadth(tracker, breadth)
        return redirect(tracker)

    mark, page, by_breadth = latest_mark(), page_number(request), matches_by_breadth(tracker)
    current, proposed = by_breadth[tracker.breadth], by_breadth[breadth]
    if breadth == tracker.breadth:
        newest_first = Cluster.objects.filter(pk__in=current).order_by("-last_published", "-pk")
        state, listed = "", list(newest_first.values_list("pk", flat=True))
    else:
        state = SnapshotEntry.State.NEW if breadth > tracker.breadth else SnapshotEntry.State.DROPPED
        changed = set(current) ^ set(proposed)
        listed = [pk for pk in max(current, proposed, key=len) if pk in changed]
    rows = [Row(cluster, state) for cluster in clusters_in_order(listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])]
    context = {
        "profile": tracker,
        "breadth": breadth,
        "steps": [(step, len(by_breadth[step])) for step in Profile.Breadth],
        "listed_count": len(listed),
        **describe_verdicts(tracker),
        **page_links(page, len(listed) > page * PAGE_SIZE),
    }
    return render_rows(request, "trackers/matches.html", rows, mark, context)


def _own_tracker(request: SignedInRequest, profile_id: int) -> Profile:
    profile = own_profile(request.user, profile_id)
    if not profile.is_tracker:
        raise Http404
    return profile
