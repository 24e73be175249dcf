"""Addresses of pages, for lists that need hundreds of them."""

from functools import cache

from django.urls import get_script_prefix, reverse

_ANY_ID = 987654321


def path_to(view_name: str, *arguments: int | str) -> str:
    """As reverse(). For a view that takes one id or none, it needs a tenth of the time."""
    match arguments:
        case ():
            return _reverse(get_script_prefix(), view_name)
        case (int(pk),):
            return _reverse(get_script_prefix(), view_name, _ANY_ID).replace(str(_ANY_ID), str(pk))
    return reverse(view_name, args=arguments)


def cluster_url(cluster_id: int, since: int | None) -> str:
    return path_to("cluster", cluster_id) + ("" if since is None else f"?since={since}")


@cache
def _reverse(script_prefix: str, view_name: str, *arguments: int) -> str:
    return reverse(view_name, args=arguments)
