"""What a user's marks, pins, hidings and verdicts do when an editor or the engine moves stories."""

from importlib import import_module

import pytest
from django.apps import apps

from clustering.corrections.clusters import merge_clusters
from clustering.corrections.stories import add_stories, move_stories, remove_stories, split_cluster
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, Membership
from organizer.models import Example, Placement, Profile
from organizer.profiles.display import current_entries
from organizer.profiles.placements import place_cluster, placements_of
from organizer.profiles.updates import create_profile, duplicate_profile, update_profile
from organizer.profiles.verdicts import verdicts_of
from organizer.trackers.editing import give_feedback, start_tracker
from organizer.visibility.mutes import Mutes
from tests.clustering.corrections.editors import make_editor
from tests.organizer.news import event, merge, report, split


@pytest.fixture
def editor(db):
    return make_editor("ada")


def own(cluster):
    return list(Membership.objects.filter(cluster=cluster, main=True).order_by("pk").values_list("story", flat=True))


def follow(reader, size=10):
    return create_profile(Profile(owner=reader, name="Port", query="harbour", size=size))


def marks(profile):
    entries = current_entries(profile.snapshots.latest(), Mutes())
    return {entry.cluster_id: (entry.state, entry.new_stories) for entry in entries}


class Judge:
    """Hides, rejects or makes an example, and says which clusters that covers."""

    def __init__(self, reader, kind):
        self.kind, self.seed = kind, event("Orchard blossoms")
        self.tracker = start_tracker(reader, clusters=[self.seed])

    def judge(self, cluster, take_back=False):
        if self.kind == "hidden":
            place_cluster(self.tracker, cluster, None if take_back else "hidden")
        else:
            give_feedback(self.tracker, None if take_back else self.kind == "relevant", clusters=[cluster])

    def covered(self):
        verdicts, (_, hidden) = verdicts_of(self.tracker), placements_of(self.tracker)
        return {*hidden, *verdicts.excluded, *verdicts.relevant} - {self.seed.pk}


@pytest.fixture(params=["hidden", "rejected", "relevant"])
def user(request, reader):
    return Judge(reader, request.param)


@pytest.mark.parametrize(("size", "moved", "others"), [(3, 1, 5), (2, 1, 1), (3, 2, 5)])
def test_stories_that_an_editor_moves_carry_no_judgement_into_another_cluster(user, editor, size, moved, others):
    judged, other = event("Fire", size), event("Vote", others)
    user.judge(judged)

    move_stories(editor, judged.pk, own(judged)[:moved], other.pk)

    assert user.covered() == {judged.pk}
    user.tracker = duplicate_profile(user.tracker)
    assert user.covered() == {judged.pk}
    user.judge(judged, take_back=True)
    assert user.covered() == set()


def test_a_stray_that_the_engine_moves_carries_no_judgement(user):
    judged, other = event("Fire", 3), event("Vote")
    user.judge(judged)
    split(own(judged)[:1], other)
    assert user.covered() == {judged.pk}


def test_a_judgement_goes_with_its_stories_when_a_later_part_keeps_the_address(user):
    judged = event("Fire", 2)
    stories = own(judged)
    user.judge(judged)
    for _ in range(3):
        report(judged, "Vote")

    part = split(stories)
    for _ in range(3):
        report(part, "Fire spreads")

    assert user.covered() == {part.pk}


def test_a_part_that_is_split_off_stays_judged_until_it_is_mostly_other_stories(user, editor):
    judged = event("Fire", 5)
    user.judge(judged)
    part = Cluster.objects.get(pk=split_cluster(editor, judged.pk, own(judged)[:2]).cluster_id)
    assert user.covered() == {judged.pk, part.pk}
    report(part, "Vote")
    report(part, "Vote counted")
    assert user.covered() == {judged.pk}


def test_each_part_is_taken_back_alone(user):
    judged = event("Fire", 5)
    user.judge(judged)
    part = split(own(judged)[:2])
    user.judge(judged, take_back=True)
    assert user.covered() == {part.pk}


def test_a_removed_story_stays_out_but_is_no_example(user, editor):
    judged = event("Fire", 3)
    user.judge(judged)
    remove_stories(editor, judged.pk, own(judged)[:1])
    assert len(user.covered()) == (1 if user.kind == "relevant" else 2)


def test_a_judgement_follows_a_merge_and_its_undo(user, editor):
    judged, other = event("Fire", 2), event("Blaze", 6)
    user.judge(judged)
    merged = merge_clusters(editor, judged.pk, other.pk)
    assert user.covered() == {other.pk}
    undo_correction(editor, merged.pk)
    assert user.covered() == {judged.pk}


def test_a_lone_story_hides_a_larger_cluster_only_if_the_engine_merged_them(user, editor):
    moved, merged, first, second = event("Fire"), event("Vote"), event("Blaze", 3), event("Poll", 3)
    user.judge(moved)
    user.judge(merged)
    move_stories(editor, moved.pk, own(moved), first.pk)
    merge(merged, second)
    assert user.covered() == ({first.pk, second.pk} if user.kind == "relevant" else {second.pk})


def test_judgements_from_before_the_upgrade_are_on_their_clusters_as_they_stood(user):
    judged, other = event("Fire", 5), event("Vote", 3)
    user.judge(judged)
    Example.objects.update(cluster=None, through=0)
    Placement.objects.update(stories=[], through=0)

    import_module("organizer.migrations.0006_fill_anchors_and_judgements").fill_rows(apps, None)

    split(own(judged)[:1], other)
    part = split(own(judged)[:2])
    assert user.covered() == {judged.pk, part.pk}


def test_a_pin_goes_with_its_headline_unless_an_editor_moved_that(reader, editor):
    profile, fire, vote = follow(reader), event("Fire", 3), event("Vote", 3)
    for cluster in (fire, vote):
        Cluster.objects.filter(pk=cluster.pk).update(headline_story=own(cluster)[0])
        place_cluster(profile, cluster, "pinned")

    part = split(own(fire)[:1])
    split_cluster(editor, vote.pk, own(vote)[:1])
    assert placements_of(profile) == ([part.pk, vote.pk], [])

    other = event("Blaze")
    merge_clusters(editor, part.pk, other.pk)
    place_cluster(profile, fire, "hidden")
    assert placements_of(profile) == ([other.pk, vote.pk], [fire.pk])


def test_a_split_and_a_second_membership_are_not_news(reader, editor):
    fire, fair = event("Harbour fire", 4), event("Harbour fair")
    profile = follow(reader, size=2)
    split(own(fire)[:2])
    add_stories(editor, own(fair), fire.pk)

    update_profile(profile)

    assert marks(profile) == {fire.pk: ("kept", 0), fair.pk: ("kept", 0)}


def test_a_mark_goes_when_the_new_story_leaves(reader):
    fire = event("Harbour fire", 2)
    profile = follow(reader)
    stray = report(fire, "Vote")
    update_profile(profile)
    assert marks(profile) == {fire.pk: ("kept", 1)}
    split([stray])
    assert marks(profile) == {fire.pk: ("kept", 0)}


@pytest.mark.parametrize("saved_before", [True, False])
@pytest.mark.parametrize("whole", [True, False])
def test_an_update_during_a_correction_shows_the_matching_cluster_after_the_undo(reader, editor, saved_before, whole):
    fire, vote = event("Harbour fire"), event("Vote", 3)
    report(fire, "Smoke")
    profile = follow(reader) if saved_before else None
    correction = move_stories(editor, fire.pk, own(fire)[: 2 if whole else 1], vote.pk)
    profile = profile or follow(reader)
    update_profile(profile)
    assert marks(profile) == {vote.pk: ("kept", 0)}

    undo_correction(editor, correction.pk)

    assert marks(profile) == {fire.pk: ("kept", 0)}


def test_two_shown_clusters_part_again_after_updates_during_their_merge(reader, editor):
    fire, blaze = event("Harbour fire", 3), event("Harbour blaze")
    profile = follow(reader)
    before, merged = marks(profile), merge_clusters(editor, fire.pk, blaze.pk)
    update_profile(profile)
    update_profile(profile)
    undo_correction(editor, merged.pk)
    assert marks(profile) == before
