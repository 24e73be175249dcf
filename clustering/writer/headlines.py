"""The headline and extract that each cluster shows."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from clustering.engine.summaries.headlines import present
from clustering.engine.text.words import base_language
from clustering.models import Membership
from clustering.writer.reading import read_stories

_STORIES_TRIED_FOR_AN_EXTRACT = 3


class Face(NamedTuple):
    """What a story gives to the cluster that it heads."""

    headline: str
    extract: str
    outlet: str
    language: str


def choose_faces(heads: Mapping[int, int], known: Mapping[int, Face], several: Collection[int]) -> dict[int, Face]:
    """Each cluster's, from its central story. One of `several` stories may borrow an extract from another of them."""
    by_story = {**known, **_read_faces([head for head in heads.values() if head not in known])}
    faces = {cluster: by_story[head] for cluster, head in heads.items()}
    lenders = _stories_with_text([cluster for cluster in several if not faces[cluster].extract])
    by_story |= _read_faces([story for stories in lenders.values() for story in stories if story not in by_story])
    for cluster, stories in lenders.items():
        lender = next((by_story[story] for story in stories if by_story[story].extract), faces[cluster])
        faces[cluster] = faces[cluster]._replace(extract=lender.extract, outlet=lender.outlet)
    return faces


def _read_faces(story_ids: list[int]) -> dict[int, Face]:
    return {
        story.id: Face(*present(story.title, story.text, story.outlet), story.outlet, base_language(story.language))
        for story in read_stories(story_ids).articles
    }


def _stories_with_text(cluster_ids: list[int]) -> dict[int, list[int]]:
    """The few that fit each cluster best."""
    members = Membership.objects.filter(cluster__in=cluster_ids, main=True, reprint_of=None).exclude(story__text="")
    stories: dict[int, list[int]] = {}
    for cluster, story, _ in sorted(members.values_list("cluster_id", "story_id", "score"), key=_fit, reverse=True):
        if len(stories.setdefault(cluster, [])) < _STORIES_TRIED_FOR_AN_EXTRACT:
            stories[cluster].append(story)
    return stories


def _fit(member: tuple[int, int, float | None]) -> tuple[float, int]:
    _, story, score = member
    return score or 1, -story
