from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from clustering.corrections.history import editors_placements
from clustering.engine.summaries.headlines import present
from clustering.engine.text.shortening import shorten
from organizer.reading.read_state import mark_opened
from organizer.reading.visits import Visit
from organizer.visibility.clusters import chosen_clusters
from organizer.visibility.mutes import mutes_for
from organizer.visibility.stories import LENGTH_FOR_VISITORS
from organizer.visibility.topics import visible_topic
from organizer.web.access import SignedInRequest, shared_news
from organizer.web.paging import PAGE_SIZE, page_links
from organizer.web.parameters import go_back, is_fragment_request, number
from scraper.models import Story


@shared_news
def story(request: HttpRequest, story_id: int) -> HttpResponse:
    shown = get_object_or_404(Story, pk=story_id)
    user = request.user
    text = shown.text if user.is_authenticated else shorten(shown.text, LENGTH_FOR_VISITORS)
    memberships = list(shown.memberships.select_related("cluster__topic").order_by("-main", "pk"))
    # A link from a cluster says how the reader was shown it.
    origin = next((each for each in memberships if each.cluster_id == number(request.GET, "cluster")), None)
    visit, mutes = Visit.of(request) if origin else Visit(), mutes_for(request)
    if origin and user.is_authenticated and (mark := number(request.GET, "mark")):
        mark_opened(user, origin.cluster_id, mark)
    home = origin or next(iter(memberships), None)
    for membership in memberships:
        membership.terms = mutes.without_muted(membership.terms, shown.language)
    context = {
        "story": shown,
        "home": home,
        "visit": visit,
        "revisit_url": request.path + (visit.story_query(origin.cluster_id) if origin else ""),
        "headline": shown.title or present(shown.title, shown.text, shown.outlet).headline,
        "is_cut": text != shown.text,
        "paragraphs": [line for line in text.splitlines() if line.strip()],
        "memberships": memberships,
        "clusters": chosen_clusters([membership.cluster for membership in memberships], mutes),
        "topic": visible_topic(home.cluster.topic, mutes) if home else None,
        "placements": editors_placements([membership.cluster_id for membership in memberships]),
        "starred": user.is_authenticated and user.stars.filter(story=shown).exists(),
    }
    return render(request, "stories/story.html", context)


@require_POST
def star(request: SignedInRequest) -> HttpResponse:
    starred = "unstar" not in request.POST
    found = get_object_or_404(Story.objects.only("pk"), pk=number(request.POST, "star" if starred else "unstar"))
    if starred:
        request.user.stars.get_or_create(story=found)
    else:
        request.user.stars.filter(story=found).delete()
    if is_fragment_request(request):
        return render(request, "stories/pressed_star.html", {"story_id": found.pk, "starred": starred})
    return go_back(request, f"star-{found.pk}")


def starred(request: SignedInRequest) -> HttpResponse:
    stars = request.user.stars.select_related("story").defer("story__text").order_by("-pk")
    page = Paginator(stars.annotate(opening=Left("story__text", 300)), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "stories/starred.html", {"stars": page} | page_links(page.number, page.has_next()))
