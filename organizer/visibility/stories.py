"""Which stories someone may see, and how much of each."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from organizer.models.titles import TITLE_OR_OPENING
from organizer.visibility.mutes import Mutes
from scraper.models import Story

# A public site links to publishers; it does not republish them.
LENGTH_FOR_VISITORS = 300


def unmuted_stories(story_ids: Iterable[int], mutes: Mutes) -> set[int]:
    if not mutes:
        return set(story_ids)
    return {pk for pk, *heading in _headings(story_ids) if not mutes.hides_story(*heading)}


@prepared
def _headings(story_ids: Id) -> QuerySet[Any]:
    return Story.objects.filter(pk__in=story_ids).values_list("pk", "outlet", TITLE_OR_OPENING, "language")
