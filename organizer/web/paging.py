"""Cutting a long list into numbered pages."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from organizer.web.parameters import number

PAGE_SIZE = 30
LAST_PAGE = 100
FIRST_STEP = 45
LONGEST_STEP = 2000
DEEPEST_READ = 10_000


def page_number(request: HttpRequest) -> int:
    return min(number(request.GET, "page") or 1, LAST_PAGE)


def page_links(page: int, has_next: bool) -> dict[str, int | None]:
    return {"previous_page": page - 1, "next_page": page + 1 if has_next and page < LAST_PAGE else None}


def take_page[Item](rows: Iterable[Item], page: int, size: int) -> tuple[list[Item], bool]:
    """One page, and whether another follows."""
    taken = list(islice(rows, (page - 1) * size, page * size + 1))
    return taken[:size], len(taken) > size


def in_growing_steps[Item](rows: QuerySet[Any, Item] | list[Item]) -> Iterator[list[Item]]:
    """Reads a little at first, since most pages need no more, then more each time so that deep pages take few reads."""
    start, end = 0, FIRST_STEP
    while start < DEEPEST_READ:
        step = list(rows[start:end])
        yield step
        if len(step) < end - start:
            return
        start, end = end, min(end * 3, end + LONGEST_STEP)
