"""Cutting a long list into numbered pages."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from django.http import HttpRequest

from organizer.web.parameters import number

PAGE_SIZE = 30

LAST_PAGE = 100

Item = TypeVar("Item")


def page_number(request: HttpRequest) -> int:
    return min(number(request.GET, "page") or 1, LAST_PAGE)


def page_links(page: int, has_next: bool) -> dict[str, int | None]:
    return {"previous_page": page - 1, "next_page": page + 1 if has_next and page < LAST_PAGE else None}


def take_page(rows: Iterable[Item], page: int, size: int) -> tuple[list[Item], bool]:
    """One page, and whether another follows."""
    taken = list(islice(rows, (page - 1) * size, page * size + 1))
    return taken[:size], len(taken) > size
