"""A tracker's examples. They are stories, so they outlast merges and splits, and are grouped by cluster when read."""

from collections.abc import Mapping
from typing import NamedTuple

from clustering.models import Membership
from organizer.models import Example, Profile


class Verdicts(NamedTuple):
    """Story ids by the id of their main cluster, in the order that they were judged."""

    relevant: dict[int, list[int]]
    rejected: dict[int, list[int]]

    @property
    def excluded(self) -> list[int]:
        """A rejected story keeps its whole cluster out, unless a relevant one is there too."""
        return [cluster_id for cluster_id in self.rejected if cluster_id not in self.relevant]


def examples_of(profile: Profile) -> dict[int, bool]:
    return dict(profile.examples.values_list("story", "relevant")) if profile.is_tracker else {}


def save_examples(profile: Profile, examples: Mapping[int, bool]) -> None:
    Example.objects.bulk_create(
        Example(profile=profile, story_id=story_id, relevant=relevant) for story_id, relevant in examples.items()
    )


def verdicts_of(profile: Profile) -> Verdicts:
    return group_verdicts(examples_of(profile))


def group_verdicts(examples: Mapping[int, bool]) -> Verdicts:
    cluster_of = dict(Membership.objects.filter(story__in=examples, main=True).values_list("story", "cluster"))
    verdicts = Verdicts({}, {})
    for story_id, relevant in examples.items():
        if story_id in cluster_of:
            side = verdicts.relevant if relevant else verdicts.rejected
            side.setdefault(cluster_of[story_id], []).append(story_id)
    return verdicts
