"""A whole story as the API shows it."""

from collections import defaultdict
from collections.abc import Sequence

from django.http import HttpRequest
from pydantic import Field

from clustering.engine.text.shortening import shorten
from clustering.models import Membership, parent_topic_of
from organizer.reading.schemas import PARENT_TOPIC, StoryHeading, heading_of
from organizer.visibility.stories import LENGTH_FOR_VISITORS
from scraper.models import Story


class StoryDetail(StoryHeading):
    text: str = Field(description=f"Cut to {LENGTH_FOR_VISITORS} characters for a caller without a token.")
    cluster: int | None = Field(description="Its main cluster; null until it is clustered.")
    clusters: list[int] = Field(description="Every cluster that it is in, the main one first.")
    topic: int | None
    parent_topic: int | None = Field(description=PARENT_TOPIC)
    reprint_of: int | None


def describe_stories(request: HttpRequest, stories: Sequence[Story]) -> list[StoryDetail]:
    places = defaultdict(list)
    memberships = Membership.objects.filter(story__in=stories).annotate(top=parent_topic_of("cluster__topic"))
    for place in memberships.order_by("-main", "pk").values_list(
        "story_id", "top", "cluster_id", "cluster__topic_id", "reprint_of_id", named=True
    ):
        places[place.story_id].append(place)
    described = []
    for story in stories:
        main = next(iter(places[story.pk]), None)
        described.append(
            StoryDetail(
                **dict(heading_of(story)),
                text=story.text if request.user.is_authenticated else shorten(story.text, LENGTH_FOR_VISITORS),
                cluster=main.cluster_id if main else None,
                clusters=[place.cluster_id for place in places[story.pk]],
                topic=main.cluster__topic_id if main else None,
                parent_topic=main.top if main else None,
                reprint_of=main.reprint_of_id if main else None,
            )
        )
    return described
