from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clustering.models import Topic
from organizer.access import shared_news
from organizer.reading.arrivals import latest_mark
from organizer.reading.listing import take_page, walk
from organizer.reading.rows import Row
from organizer.views.lists import PAGE_SIZE, render_rows
from organizer.views.parameters import page_links, page_number


@shared_news
def topic(request: HttpRequest, topic_id: int) -> HttpResponse:
    shown = get_object_or_404(Topic, pk=topic_id)
    mark, page = latest_mark(), page_number(request)
    clusters = shown.clusters.filter(merged_into=None, story_count__gt=0).order_by("-first_published", "-pk")
    rows, has_next = take_page(map(Row, walk(clusters)), page, PAGE_SIZE)
    return render_rows(request, "topics/topic.html", rows, mark, {"topic": shown} | page_links(page, has_next))
