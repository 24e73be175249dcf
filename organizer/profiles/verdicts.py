"""A tracker's examples. They are stories, and count for the clusters that `judgements` says they cover."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from organizer.models import Example, Profile
from organizer.profiles.judgements import Judgement, Parts, covered_parts, still_judged


class Verdicts(NamedTuple):
    """Story ids by the id of their main cluster, in the order that they were judged."""

    relevant: Parts
    rejected: Parts

    @property
    def excluded(self) -> list[int]:
        """A rejected cluster stays out, unless a relevant story is there too."""
        return [cluster_id for cluster_id in self.rejected if cluster_id not in self.relevant]


def examples_of(profile: Profile) -> list[Example]:
    return list(profile.examples.all()) if profile.is_tracker else []


def save_examples(profile: Profile, examples: Iterable[Example]) -> None:
    """Saves copies, so the examples may be another tracker's."""
    Example.objects.bulk_create(
        Example(
            profile=profile,
            story_id=each.story_id,
            relevant=each.relevant,
            cluster_id=each.cluster_id,
            through=each.through,
        )
        for each in examples
    )


def forget_verdicts(profile: Profile, cluster_ids: Collection[int], story_ids: Collection[int]) -> None:
    """Delete the verdicts on these live clusters and on these stories."""
    judgements, forgotten = _judgements(examples_of(profile)), set(story_ids)
    for judgement, parts in zip(judgements, covered_parts(judgements), strict=True):
        if parts.keys() & cluster_ids:
            forgotten.update(set(judgement.story_ids).difference(still_judged(parts, cluster_ids)))
    profile.examples.filter(story__in=forgotten).delete()


def verdicts_of(profile: Profile) -> Verdicts:
    return group_verdicts(examples_of(profile))


def group_verdicts(examples: Iterable[Example]) -> Verdicts:
    judgements, verdicts = _judgements(examples), Verdicts({}, {})
    for judgement, parts in zip(judgements, covered_parts(judgements), strict=True):
        side = verdicts.rejected if judgement.keeps_out else verdicts.relevant
        for cluster_id, stories in parts.items():
            side.setdefault(cluster_id, []).extend(stories)
    return verdicts


def _judgements(examples: Iterable[Example]) -> list[Judgement]:
    """Stories that got the same verdict in the same cluster are one judgement."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.cluster_id, example.relevant].append(example)
    return [
        Judgement(cluster_id, [each.story_id for each in group], group[-1].through, keeps_out=not relevant)
        for (cluster_id, relevant), group in groups.items()
    ]
