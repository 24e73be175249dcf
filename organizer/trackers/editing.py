"""Starting a tracker, and teaching it. Everything else about one is as for any profile."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from clustering.engine.text.shortening import shorten
from clustering.models import Cluster, Membership
from organizer.models import Example, Profile
from organizer.profiles.placements import unpin
from organizer.profiles.updates import create_profile, redo_update
from organizer.profiles.verdicts import forget_verdicts, save_examples, verdicts_of
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.clusters import chosen_cluster
from organizer.visibility.mutes import Mutes
from organizer.web.plain_text import one_line
from scraper.models import Story

MOST_AT_ONCE = 200
MOST_EXAMPLES = 20_000
_LONGEST_NAME, _LONGEST_DEFAULT_NAME = 100, 60


class TrackerError(ValueError):
    """The message tells the tracker's owner what to do instead."""


def start_tracker(
    owner: User, *, clusters: Iterable[Cluster] = (), stories: Iterable[Story] = (), name: str = ""
) -> Profile:
    """A new profile that follows whatever these clusters and stories are about, with its first snapshot."""
    clusters, stories = list(clusters), list(stories)
    examples = _examples_from(clusters, stories, relevant=True)
    first = first_headline(owner, clusters, stories)
    name = shorten(one_line(name), _LONGEST_NAME) or shorten(one_line(first), _LONGEST_DEFAULT_NAME)
    return create_profile(Profile(owner=owner, name=name or "Tracker"), examples=examples)


def first_headline(owner: User, clusters: Sequence[Cluster], stories: Sequence[Story]) -> str:
    """What to call a choice of examples: the first one's headline, as the owner sees it."""
    return str(chosen_cluster(clusters[0], Mutes.of(owner)) if clusters else stories[0])


def give_feedback(
    profile: Profile, relevant: bool | None, *, clusters: Iterable[Cluster] = (), stories: Iterable[Story] = ()
) -> None:
    """Retrain the tracker and redo its last update. None takes back what was said of these before."""
    if not profile.is_tracker:
        raise TrackerError("This profile is a saved query. Only a tracker takes feedback.")
    clusters = list(clusters)
    examples = _examples_from(clusters, list(stories), bool(relevant))
    with transaction.atomic():
        Profile.objects.select_for_update().filter(pk=profile.pk).first()
        could_follow = bool(verdicts_of(profile).relevant)
        forget_verdicts(profile, {cluster.survivor_id for cluster in clusters}, [each.story_id for each in examples])
        if relevant is not None:
            save_examples(profile, examples)
        if profile.examples.count() > MOST_EXAMPLES:
            raise TrackerError(f"A tracker can hold verdicts on {MOST_EXAMPLES:,} stories. Start a new one.")
        verdicts = verdicts_of(profile)
        if could_follow and not verdicts.relevant:
            raise TrackerError("That would leave the tracker no example to follow. Mark another as relevant first.")
        if relevant is False:
            unpin(profile, verdicts.excluded)
    redo_update(profile)


def set_breadth(profile: Profile, breadth: int) -> None:
    profile.breadth = breadth
    profile.save(update_fields=["breadth"])
    redo_update(profile)


def _examples_from(clusters: Sequence[Cluster], stories: Sequence[Story], relevant: bool) -> list[Example]:
    """Unsaved verdicts on the chosen stories that are clustered already, with originals ahead of their reprints."""
    if not clusters and not stories:
        raise TrackerError("Choose at least one cluster or story.")
    if len(clusters) + len(stories) > MOST_AT_ONCE:
        raise TrackerError(f"Choose at most {MOST_AT_ONCE} clusters and stories at once.")
    members = Membership.objects.filter(main=True).order_by(F("reprint_of").asc(nulls_first=True), "pk")
    live_ids = [cluster.survivor_id for cluster in clusters]
    cluster_of = dict(members.filter(cluster__in=live_ids).values_list("story", "cluster")[: MOST_EXAMPLES + 1])
    cluster_of.update(members.filter(story__in=stories).values_list("story", "cluster"))
    if not cluster_of:
        raise TrackerError("No clustered story is there yet. A new story is ready in a minute or so: try again then.")
    if len(cluster_of) > MOST_EXAMPLES:
        raise TrackerError(f"Those clusters hold more than {MOST_EXAMPLES:,} stories. Choose fewer.")
    through = latest_watermark()
    return [
        Example(story_id=story_id, cluster_id=cluster_id, relevant=relevant, through=through)
        for story_id, cluster_id in cluster_of.items()
    ]
