"""Finds the page of a list that a request asks for: by `page`, by the position `start`, or by a cluster, `at`."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.http import HttpRequest

from organizer.reading.listing import Candidate, in_pages
from organizer.reading.rows import ClusterList, Row
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import chosen_clusters
from organizer.visibility.mutes import mutes_for, shows_muted
from organizer.web.paging import LAST_PAGE, PAGE_SIZE, page_number
from organizer.web.parameters import number

# Showing what is muted lengthens a page, up to this many rows.
MOST_ROWS = 200


def read_page(request: HttpRequest, candidates: Iterable[Candidate], shrinks: bool = False) -> ClusterList:
    """The page, out of clusters that have not been read from the database yet.

    A list that `shrinks` as it is read links its pages by position, since a page number would skip unread clusters.
    """
    watermark, page = latest_watermark(), page_number(request)
    start, chosen_id = number(request.GET, "start"), number(request.GET, "at")
    earlier: list[int] = []
    if start is not None:
        found, next_start = next(in_pages(_from_position(candidates, start, earlier)))
    elif chosen_id:
        page, found, next_start = _page_holding(candidates, chosen_id)
    else:
        found, next_start = next(islice(in_pages(candidates), page - 1, None), ([], None))
    shown = [each for each in found if shows_muted(request) or not each.is_muted]
    muted_count = len(found) - len(shown)
    is_cut = len(shown) > MOST_ROWS
    if is_cut:
        shown, next_start = shown[:MOST_ROWS], shown[MOST_ROWS].position
    starts = {}
    if next_start is not None and (shrinks or is_cut or start is not None):
        starts[page + 1] = next_start
    if page > 2 and len(earlier) > PAGE_SIZE:
        starts[page - 1] = earlier[-PAGE_SIZE]
    elif page > 2 and start is not None:
        starts[page - 1] = 0
    rows = [Row(cluster) for cluster in chosen_clusters([each.cluster for each in shown], mutes_for(request)).values()]
    return ClusterList(rows, watermark, page, next_start is not None, muted_count, starts)


def _from_position(candidates: Iterable[Candidate], start: int, earlier: list[int]) -> Iterator[Candidate]:
    """Adds the positions of the unmuted clusters that it passes over to `earlier`."""
    for candidate in candidates:
        if candidate.position >= start:
            yield candidate
        elif not candidate.is_muted:
            earlier.append(candidate.position)


def _page_holding(candidates: Iterable[Candidate], cluster_id: int) -> tuple[int, list[Candidate], int | None]:
    """The first page if the cluster is on none."""
    passed = []
    for page, (found, next_start) in enumerate(islice(in_pages(candidates), LAST_PAGE), 1):
        if any(each.cluster.pk == cluster_id for each in found):
            return page, found, next_start
        passed.append((page, found, next_start))
    return passed[0]
