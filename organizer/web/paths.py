"""Addresses of pages, for lists that need hundreds of them."""

from functools import lru_cache

from django.urls import get_script_prefix, reverse

PATHS_REMEMBERED = 20_000


def path_to(view_name: str, *arguments: int | str) -> str:
    """As reverse(), which is slow enough to be worth remembering: readers mostly see the same clusters and stories."""
    return _reverse(get_script_prefix(), view_name, *arguments)


@lru_cache(maxsize=PATHS_REMEMBERED)
def _reverse(script_prefix: str, view_name: str, *arguments: int | str) -> str:
    """The prefix is an argument only so that it is part of the cache's key."""
    return reverse(view_name, args=arguments)
