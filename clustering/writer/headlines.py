"""The headline and extract that each cluster shows."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from clustering.engine.summaries.headlines import Presentation, present
from clustering.models import Membership
from clustering.writer.reading import read_stories

_STORIES_TRIED_FOR_AN_EXTRACT = 3


class ClusterHeadline(NamedTuple):
    """The headline, extract, outlet and language that a cluster takes from its central story."""

    headline: str
    extract: str
    outlet: str
    language: str

    @classmethod
    def of(cls, presentation: Presentation, outlet: str, language: str) -> ClusterHeadline:
        return cls(headline=presentation.headline, extract=presentation.extract, outlet=outlet, language=language)


def choose_headlines(
    central_stories: Mapping[int, int], known: Mapping[int, ClusterHeadline], with_several_stories: Collection[int]
) -> dict[int, ClusterHeadline]:
    """Each cluster's headline, from its central story. If that gives no extract, another story's is used.

    `known` has the headlines, by story, that need not be read from the database.
    """
    by_story = {**known, **_read_headlines([story for story in central_stories.values() if story not in known])}
    headlines = {cluster: by_story[story] for cluster, story in central_stories.items()}
    others = _stories_with_text([cluster for cluster in with_several_stories if not headlines[cluster].extract])
    by_story |= _read_headlines([story for stories in others.values() for story in stories if story not in by_story])
    for cluster, stories in others.items():
        source = next((by_story[story] for story in stories if by_story[story].extract), headlines[cluster])
        headlines[cluster] = headlines[cluster]._replace(extract=source.extract, outlet=source.outlet)
    return headlines


def _read_headlines(story_ids: list[int]) -> dict[int, ClusterHeadline]:
    return {
        story.id: ClusterHeadline.of(present(story.title, story.text, story.outlet), story.outlet, story.language)
        for story in read_stories(story_ids).articles
    }


def _stories_with_text(cluster_ids: list[int]) -> dict[int, list[int]]:
    """For each cluster, the few stories that fit it best among those that have a text."""
    members = Membership.objects.filter(cluster__in=cluster_ids, main=True, reprint_of=None).exclude(story__text="")
    stories: dict[int, list[int]] = {}
    for cluster, story, _ in sorted(members.values_list("cluster_id", "story_id", "score"), key=_fit, reverse=True):
        if len(stories.setdefault(cluster, [])) < _STORIES_TRIED_FOR_AN_EXTRACT:
            stories[cluster].append(story)
    return stories


def _fit(member: tuple[int, int, float | None]) -> tuple[float, int]:
    """The story that opened a cluster has no score, and counts as a perfect fit. Ties go to the older story."""
    _, story, score = member
    return score or 1, -story
