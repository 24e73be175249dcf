"""Stories with their clusters, as plain records."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from clustering.models import Membership, parent_topic_of
from scraper.models import Story
from scraper.stories.boilerplate import CUTS, whole_text

_STORIES_AT_ONCE = 1000


def exported_stories() -> Iterator[dict[str, Any]]:
    """Every story, in the order stored. `id` and `reprint_of` hold the imported id for a story that has one."""
    stories = Story.objects.order_by("pk").values_list(
        "pk", "imported_id", "url", "title", "text", CUTS, "has_full_text", "published", "outlet", "language"
    )
    last_id = 0
    while rows := list(stories.filter(pk__gt=last_id)[:_STORIES_AT_ONCE]):
        places = _read_places(rows[0][0], last_id := rows[-1][0])
        for pk, imported_id, url, title, text, cuts, is_fetched, published, outlet, language in rows:
            yield {
                "id": imported_id or pk,
                "url": url or None,
                "title": title,
                # A text that was given is returned as given. One that was read from a page is this program's own.
                "text": text if is_fetched else whole_text(text, cuts),
                "published": published.replace(tzinfo=None).isoformat(timespec="seconds") + "Z",
                "source": outlet or None,
                "language": language or None,
                **places[pk],
            }


def _read_places(first_id: int, last_id: int) -> dict[int, dict[str, Any]]:
    places: dict[int, dict[str, Any]] = defaultdict(
        lambda: {"cluster": None, "clusters": [], "topic": None, "parent_topic": None, "reprint_of": None}
    )
    memberships = Membership.objects.filter(story__gte=first_id, story__lte=last_id).order_by("story", "-main", "pk")
    for story, main, cluster, topic, parent, original, original_name in memberships.values_list(
        "story_id",
        "main",
        "cluster_id",
        "cluster__topic_id",
        parent_topic_of("cluster__topic"),
        "reprint_of",
        "reprint_of__imported_id",
    ):
        places[story]["clusters"].append(cluster)
        if main:
            places[story] |= {
                "cluster": cluster,
                "topic": topic,
                "parent_topic": parent,
                "reprint_of": original_name or original,
            }
    return places
