"""Addresses of pages, for lists that need hundreds of them."""

from functools import cache

from django.urls import get_script_prefix, reverse


def path_to(view_name: str, pk: int | None = None) -> str:
    """As reverse(), for a view that takes one id or none, in a tenth of the time."""
    if pk is None:
        return _reverse(get_script_prefix(), view_name)
    before, _, after = _reverse(get_script_prefix(), view_name, 0).rpartition("/0/")
    return f"{before}/{pk}/{after}"


def cluster_url(cluster_id: int, since: int | None) -> str:
    return path_to("cluster", cluster_id) + ("" if since is None else f"?since={since}")


@cache
def _reverse(script_prefix: str, view_name: str, *arguments: int) -> str:
    return reverse(view_name, args=arguments)
