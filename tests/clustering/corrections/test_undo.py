import pytest

from clustering.corrections.clusters import merge_clusters
from clustering.corrections.errors import ConflictError
from clustering.corrections.history import editors_placements, list_corrections
from clustering.corrections.stories import add_stories, create_cluster, move_stories, remove_stories, split_cluster
from clustering.corrections.topics import move_cluster
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, KeepApart, KeepTogether
from scraper.models import Story
from scraper.stories.removal import delete_stories
from tests.clustering.corrections.editors import arrangement, home, ids, reprint
from tests.clustering.news import cluster, groups, membership, stories, story

CORRECTIONS = {
    "remove": lambda editor, fire, vote, fair: remove_stories(editor, fire, ids("fire-0", "fire-3")),
    "remove a secondary membership": lambda editor, fire, vote, fair: remove_stories(editor, vote, ids("fire-1")),
    "move a reprint": lambda editor, fire, vote, fair: move_stories(editor, fire, ids("fire-3-copy-0"), vote),
    "move onto a secondary membership": lambda editor, fire, vote, fair: move_stories(
        editor, fire, ids("fire-1"), vote
    ),
    "move the last": lambda editor, fire, vote, fair: move_stories(editor, fair, ids("fair-0"), vote),
    "add": lambda editor, fire, vote, fair: add_stories(editor, ids("fire-3"), fair),
    "create": lambda editor, fire, vote, fair: create_cluster(editor, ids("fire-3", "fair-0"), "Both"),
    "split": lambda editor, fire, vote, fair: split_cluster(editor, vote, ids("vote-0", "fire-1")),
    "merge": lambda editor, fire, vote, fair: merge_clusters(editor, vote, fire),
}


@pytest.mark.parametrize("correct", CORRECTIONS.values(), ids=CORRECTIONS)
def test_undo_puts_everything_back(editor, rival, news, correct):
    add_stories(editor, ids("fire-1"), news[1])
    before = arrangement()
    correction = correct(editor, *news)
    assert arrangement() != before
    assert undo_correction(rival, correction.pk).undone_by == rival
    assert arrangement() == before
    with pytest.raises(ConflictError, match="undone already, by ben"):
        undo_correction(editor, correction.pk)


def test_an_undone_split_leaves_no_rule_and_its_address_leads_back(editor, news):
    fire, _, _ = news
    split = split_cluster(editor, fire, ids("fire-3"))
    assert set(editors_placements([split.cluster_id]).values()) == {"split_cluster"}
    undo_correction(editor, split.pk)
    assert Cluster.objects.get(pk=split.cluster_id).merged_into_id == fire
    assert not (KeepApart.objects.exists() or KeepTogether.objects.exists() or editors_placements([fire]))


def test_undo_takes_later_reprints_back_and_leaves_other_arrivals(editor, news):
    fire, _, fair = news
    gathered = create_cluster(editor, ids("fire-2", "fair-0"))
    undo_correction(editor, gathered.pk)
    removal, merge = remove_stories(editor, fire, ids("fire-3")), merge_clusters(editor, fair, news[1])
    cluster(reprint("fire", 3, copy=1), story("vote", 3))
    undo_correction(editor, removal.pk)
    undo_correction(editor, merge.pk)
    assert [home(name) for name in ("fire-3-copy-1", "fair-0", "vote-3")] == [fire, fair, news[1]]
    assert membership("fire-3-copy-1").reprint_of_id == ids("fire-3")[0]


def test_clusters_that_were_unmerged_are_never_merged_by_the_engine(editor, db):
    cluster(*stories(["fire"], 4))
    fire = home("fire-0")
    part = split_cluster(editor, fire, ids("fire-2", "fire-3")).cluster_id
    KeepApart.objects.all().delete()
    undo_correction(editor, merge_clusters(editor, part, fire).pk)
    cluster(*[story("fire", number) for number in range(4, 8)])
    assert (home("fire-0"), home("fire-2")) == (fire, part)


def test_undo_follows_the_engines_merges(editor, db):
    cluster(*stories(["fire", "vote"], 4))
    fire = home("fire-0")
    part = split_cluster(editor, fire, ids("fire-1", "fire-2", "fire-3")).cluster_id
    KeepApart.objects.all().delete()
    move = move_stories(editor, part, ids("fire-3"), home("vote-0"))
    KeepApart.objects.exclude(cluster=part).delete()
    cluster(*[story("fire", number) for number in range(4, 8)])
    assert Cluster.objects.get(pk=part).merged_into_id == fire
    undo_correction(editor, move.pk)
    assert (home("fire-3"), len(groups())) == (fire, 2)


def test_undoing_merges_brings_back_every_address(editor, news):
    fire, vote, fair = news
    first, second = merge_clusters(editor, fair, vote), merge_clusters(editor, vote, fire)
    assert list(list_corrections(fire)) == [second, first]
    with pytest.raises(ConflictError, match="Undo that first") as refusal:
        undo_correction(editor, first.pk)
    assert refusal.value.cause == second
    undo_correction(editor, second.pk)
    assert Cluster.objects.get(pk=fair).merged_into_id == vote
    undo_correction(editor, first.pk)
    assert (home("fire-0"), home("vote-0"), home("fair-0")) == news


def test_corrections_of_different_stories_are_undone_in_any_order(editor, news):
    fire, vote, _ = news
    before = arrangement()
    for correction in [move_stories(editor, fire, ids("fire-0"), vote), remove_stories(editor, fire, ids("fire-1"))]:
        undo_correction(editor, correction.pk)
    assert arrangement() == before


def test_undo_says_when_what_it_needs_has_been_deleted(editor, news):
    fire, vote, fair = news
    move, merge = move_stories(editor, vote, ids("vote-0"), fire), merge_clusters(editor, fair, fire)
    delete_stories(Story.objects.filter(imported_id__in=["vote-1", "vote-2", "fair-0"]))
    with pytest.raises(ConflictError, match="came from has been deleted"):
        undo_correction(editor, move.pk)
    with pytest.raises(ConflictError, match="stories have been deleted"):
        undo_correction(editor, merge.pk)


def test_the_history_outlasts_its_author(editor, news):
    merge_clusters(editor, news[2], news[1])
    editor.delete()
    assert list_corrections().get().author_name == "a former editor"


def test_what_was_done_to_a_new_cluster_can_be_undone_after_the_cluster_itself(editor, news):
    fire, vote, fair = news
    add_stories(editor, ids("fire-0"), vote)
    before = arrangement()
    split = split_cluster(editor, fire, ids("fire-1"))
    second_moved = move_stories(editor, vote, ids("fire-0"), split.cluster_id)
    filed = move_cluster(editor, split.cluster_id, Cluster.objects.get(pk=fair).topic_id)
    for correction in (split, second_moved, filed):
        undo_correction(editor, correction.pk)
    assert arrangement() == before


def test_a_reprint_waits_for_its_original_before_it_goes_back(editor, news):
    fire, vote, fair = news
    parting = move_stories(editor, fire, ids("fire-3-copy-0"), vote)
    move_stories(editor, fire, ids("fire-3"), fair)
    with pytest.raises(ConflictError, match="Undo that first"):
        undo_correction(editor, parting.pk)
