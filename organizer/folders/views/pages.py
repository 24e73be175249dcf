from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from organizer.folders.access import own_folder
from organizer.folders.contents import count_items, list_entries, load_entries
from organizer.folders.menus import tree_of
from organizer.folders.selection import read_clipboard
from organizer.folders.timeline import describe_moments, moments_in
from organizer.folders.tree import Node
from organizer.reading.rows import ClusterList, Row
from organizer.reading.views.lists import render_list
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.mutes import Mutes, mutes_for
from organizer.web.access import SignedInRequest
from organizer.web.paging import PAGE_SIZE, page_links
from organizer.web.timeline import build_timeline

BARS = 24
STORIES_A_PAGE = 100


def top_level(request: SignedInRequest) -> HttpResponse:
    return render(request, "folders/top_level.html", _tree_context(request, tree_of(request).root))


def folder(request: SignedInRequest, folder_id: int) -> HttpResponse:
    shown, watermark = own_folder(request.user, folder_id), latest_watermark()
    node = tree_of(request).node(shown)
    page = Paginator(list_entries([shown.pk]), PAGE_SIZE).get_page(request.GET.get("page"))
    mutes = mutes_for(request)
    entries = load_entries(list(page), mutes)
    listed = [(entry, Row(entry.cluster) if entry.cluster else None) for entry in entries]
    context = {
        "folder": shown,
        "listed": listed,
        "item_count": page.paginator.count,
        "timeline": build_timeline([moment.published for moment in moments_in(node.family_ids, mutes)], BARS),
    }
    clusters = ClusterList([row for _, row in listed if row], watermark, page.number, page.has_next())
    return render_list(request, "folders/folder.html", clusters, context | _tree_context(request, node))


def timeline(request: SignedInRequest, folder_id: int) -> HttpResponse:
    shown = own_folder(request.user, folder_id)
    node = tree_of(request).node(shown)
    mutes = mutes_for(request)
    moments, oldest_first = moments_in(node.family_ids, mutes), request.GET.get("order") == "oldest"
    page = Paginator(moments[::-1] if oldest_first else moments, STORIES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "folder": shown,
        "node": node,
        "oldest_first": oldest_first,
        "story_count": len(moments),
        "muted": len(moments_in(node.family_ids, Mutes())) - len(moments) if mutes else 0,
        "entries": describe_moments(list(page), mutes),
        "timeline": build_timeline([moment.published for moment in moments], BARS),
    }
    return render(request, "folders/timeline.html", context | page_links(page.number, page.has_next()))


def _tree_context(request: SignedInRequest, node: Node) -> dict[str, Any]:
    counts = count_items([child.id for child in node.descendants])
    return {
        "node": node,
        "children": [(child, sum(counts[pk] for pk in child.family_ids)) for child in node.children],
        "destinations": tree_of(request).root.descendants,
        "clipboard": read_clipboard(request.session, request.user),
    }
