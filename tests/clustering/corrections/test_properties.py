"""Random corrections and undos, with and without real batches between them."""

import random
from contextlib import suppress

import pytest

from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.history import active_corrections
from clustering.corrections.links import add_link, remove_link
from clustering.corrections.models import Correction
from clustering.corrections.stories import add_stories, create_cluster, move_stories, remove_stories, split_cluster
from clustering.corrections.topics import create_topic, move_cluster, rename_topic
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, KeepApart, Membership, survivor_id_of
from clustering.writer.queue import has_work
from clustering.writer.run import cluster_briefly, cluster_waiting
from scraper.stories.store import store_imported
from tests.clustering.corrections.editors import arrangement, reprint, wording
from tests.clustering.news import check_invariants, cluster, stories, story

EVENTS = ["fire", "vote", "flood"]


@pytest.fixture(autouse=True)
def archive(db):
    cluster(*stories(EVENTS, 3), story("fair"), story("theft"), reprint("fire", 0), reprint("vote", 1))


def correct_at_random(chance, editor):
    live = list(Cluster.objects.live().order_by("pk"))
    one, other = chance.choice(live), chance.choice(live)
    held = list(one.memberships.order_by("pk").values_list("story", flat=True))
    some = chance.sample(held, chance.randint(1, min(len(held), 3)))
    name, kind = f"Name {chance.randrange(99)}", chance.choice(["cause", "effect"])
    choices = [
        lambda: remove_stories(editor, one.pk, some),
        lambda: move_stories(editor, one.pk, some, other.pk),
        lambda: add_stories(editor, some, other.pk),
        lambda: split_cluster(editor, one.pk, some),
        lambda: create_cluster(editor, [*some, other.first_report_id]),
        lambda: merge_clusters(editor, one.pk, other.pk),
        lambda: rename_cluster(editor, one.pk, name),
        lambda: move_cluster(editor, one.pk, other.topic_id),
        lambda: create_topic(editor, name, [one.pk]),
        lambda: rename_topic(editor, one.topic_id, name),
        lambda: add_link(editor, one.pk, other.pk, kind),
        lambda: remove_link(editor, one.pk, other.pk, kind),
    ]
    with suppress(CorrectionError):
        chance.choices(choices, [3] * 6 + [1] * 6)[0]()


def undo_at_random(chance, editor):
    """A refusal changes nothing. Where it names a later correction, that one is undone instead."""
    correction, before = chance.choice(active_corrections()), arrangement()
    while correction:
        try:
            return undo_correction(editor, correction.pk)
        except ConflictError as refusal:
            assert arrangement() == before
            assert refusal.cause is None or refusal.cause.pk > correction.pk
            correction = refusal.cause
    return None


def main_clusters():
    return dict(Membership.objects.filter(main=True).values_list("story", "cluster"))


def pairs_kept_apart():
    ends = KeepApart.objects.values_list("pk", survivor_id_of("cluster"), survivor_id_of("other"))
    return {pk for pk, one, other in ends if one != other}


def check_memberships():
    places = list(Membership.objects.values_list("story", "cluster"))
    assert len(places) == len(set(places))
    cluster_of = main_clusters()
    assert set(cluster_of.values()) == set(Cluster.objects.live().values_list("pk", flat=True))
    assert not Cluster.objects.filter(merged_into__merged_into__isnull=False).exists()
    for copy, original in Membership.objects.filter(main=True).values_list("story", "reprint_of"):
        assert cluster_of[copy] == cluster_of[original or copy]


@pytest.mark.parametrize("seed", range(6))
def test_undoing_everything_in_any_order_restores_the_start(editor, seed):
    chance, start = random.Random(seed), arrangement()
    for _ in range(14):
        correct_at_random(chance, editor)
        check_memberships()
    assert active_corrections().count() > 3
    while active_corrections().exists():
        assert undo_at_random(chance, editor)
        check_memberships()
    assert arrangement() == start


@pytest.mark.parametrize("seed", range(3))
def test_undo_restores_headlines_terms_and_topic_names_whenever_the_writer_runs(editor, seed):
    # Stories that arrive one by one leave other headlines and terms than a rebuild from all of them would.
    for number in range(3, 7):
        cluster(*(story(event, number) for event in EVENTS))
    chance, start = random.Random(seed), wording()
    for _ in range(10):
        for _ in range(chance.choice([1, 1, 3])):
            correct_at_random(chance, editor)
            if chance.random() < 0.7:
                cluster_briefly()
        while correction := active_corrections().first():
            undo_correction(editor, correction.pk)
        assert wording() == start
        cluster_waiting()
        assert wording() == start
        check_invariants()


@pytest.mark.parametrize("seed", range(4))
def test_batches_respect_corrections_and_no_id_is_lost(editor, seed):
    chance = random.Random(seed)
    for number in range(3, 8):
        membership_ids = set(Membership.objects.filter(main=True).values_list("pk", "story"))
        addresses = set(Cluster.objects.values_list("pk", flat=True))
        for _ in range(5):
            undoing = active_corrections().exists() and chance.random() < 0.3
            (undo_at_random if undoing else correct_at_random)(chance, editor)
            check_memberships()
        before, apart = main_clusters(), pairs_kept_apart()

        copy = reprint(chance.choice(EVENTS), number - 1, number)
        store_imported([*(story(event, number) for event in EVENTS), copy], live=True)
        while has_work():
            # The worker's writer catches up with what it remembers. The other starts afresh, as after a restart.
            chance.choice([cluster_briefly, cluster_briefly, cluster_waiting])()

        survivor = dict(Cluster.objects.survivor_pairs())
        assert {pk: survivor[before_id] for pk, before_id in before.items()}.items() <= main_clusters().items()
        assert pairs_kept_apart() == apart
        assert membership_ids <= set(Membership.objects.values_list("pk", "story"))
        assert addresses <= survivor.keys()
        check_memberships()
        check_invariants()
    assert Correction.objects.exclude(undone_at=None).exists()
