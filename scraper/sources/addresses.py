"""Tells whether an address is a source already."""

from scraper.models import Source
from scraper.parsing.urls import without_credentials


def known_addresses() -> dict[str, int]:
    """Each source's id by its own address and the one found for it, with and without a password, as exports have it."""
    rows = list(Source.objects.values_list("pk", "url", "found_url"))
    found = {found_url: pk for pk, _, found_url in rows if found_url}
    exact = found | {url: pk for pk, url, _ in rows}
    return {without_credentials(url): pk for url, pk in exact.items()} | exact


def find_source(address: str) -> Source | None:
    return Source.objects.filter(pk=known_addresses().get(address, 0)).first()
