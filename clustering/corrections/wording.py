"""How stories, clusters and topics are named in the history of corrections and in refusals."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize

from clustering.engine.text.shortening import shorten
from clustering.models import Membership
from scraper.models import Story

_LONGEST_QUOTE = 80


def quoted(thing: object) -> str:
    return f"“{shorten(' '.join(str(thing).split()), _LONGEST_QUOTE)}”"


def story_names(story_ids: Sequence[int]) -> str:
    return quoted(Story.objects.get(pk=story_ids[0])) if len(story_ids) == 1 else f"{len(story_ids)} stories"


def originals_among(members: Sequence[Membership]) -> list[int]:
    """The ids of the stories that are not reprints of another in this list."""
    stories = {member.story_id for member in members}
    return [member.story_id for member in members if member.reprint_of_id not in stories]


def member_names(members: Sequence[Membership]) -> str:
    """Such as “Ferry strike ends” and 2 reprints."""
    originals = originals_among(members)
    reprints = len(members) - len(originals)
    return story_names(originals) + (f" and {reprints} reprint{pluralize(reprints)}" if reprints else "")
