"""The outlets and languages of the newest stories, for menus. No query reads the whole archive for them."""

from collections import Counter
from typing import NamedTuple

from django.core.cache import cache

from scraper.models import Story

STORIES_SAMPLED = 2000
OUTLETS_OFFERED = 200
SECONDS_KEPT = 60


class Coverage(NamedTuple):
    outlets: tuple[str, ...]
    languages: tuple[str, ...]


def current_coverage() -> Coverage:
    current: Coverage | None = cache.get("current-coverage")
    if current is None:
        sample = list(Story.objects.order_by("-pk").values_list("outlet", "language")[:STORIES_SAMPLED])
        busiest = Counter(outlet for outlet, _ in sample if outlet).most_common(OUTLETS_OFFERED)
        current = Coverage(
            outlets=tuple(sorted((outlet for outlet, _ in busiest), key=str.casefold)),
            languages=tuple(sorted({language for _, language in sample if language})),
        )
        # A small archive is not cached: its menus change quickly, and it costs little to read again.
        if len(sample) == STORIES_SAMPLED:
            cache.set("current-coverage", current, SECONDS_KEPT)
    return current
