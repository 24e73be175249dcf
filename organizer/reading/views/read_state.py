from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from clustering.models import Cluster
from organizer.reading.read_state import mark_all_read, mark_read, mark_unread, read_clusters
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.mutes import mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.parameters import go_back, is_fragment_request, number, numbers


@require_POST
def mark_one(request: SignedInRequest) -> HttpResponse:
    read = "unread" not in request.POST
    cluster = get_object_or_404(Cluster, pk=number(request.POST, "read" if read else "unread"))
    if read:
        mark_read(request.user, [cluster.pk], _watermark_of_page(request))
    else:
        mark_unread(request.user, cluster)
    if is_fragment_request(request):
        return render(
            request, "reading/clusters/read_buttons.html", {"states": [(cluster.pk, read)], "out_of_band": False}
        )
    return go_back(request, f"cluster-{cluster.pk}")


@require_POST
def mark_many(request: SignedInRequest) -> HttpResponse:
    if "everything" in request.POST:
        mark_all_read(request.user, _watermark_of_page(request))
    else:
        mark_read(request.user, numbers(request.POST, "cluster"), _watermark_of_page(request))
    return go_back(request)


def read_buttons(request: SignedInRequest) -> HttpResponse:
    """Brings a page's read marks and stars up to date when the reader comes back to it."""
    cluster_ids, story_ids = numbers(request.GET, "cluster"), numbers(request.GET, "story")
    read = read_clusters(request.user, cluster_ids, mutes_for(request))
    starred = set(request.user.stars.filter(story__in=story_ids).values_list("story", flat=True))
    context = {
        "states": [(pk, pk in read) for pk in cluster_ids],
        "stars": [(pk, pk in starred) for pk in story_ids],
        "out_of_band": True,
    }
    return render(request, "reading/clusters/read_buttons.html", context)


def _watermark_of_page(request: SignedInRequest) -> int:
    return min(number(request.POST, "mark") or 0, latest_watermark())
