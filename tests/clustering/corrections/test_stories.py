from dataclasses import replace

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.corrections.clusters import merge_clusters
from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.models import Correction
from clustering.corrections.stories import add_stories, create_cluster, move_stories, remove_stories, split_cluster
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, KeepApart, Membership
from tests.clustering.corrections.editors import arrangement, home, ids, reprint
from tests.clustering.news import cluster, groups, membership, stories, story


def test_a_removed_story_gets_a_cluster_of_its_own_with_its_reprints(editor, news):
    fire, _, _ = news
    membership_ids = set(Membership.objects.values_list("pk", "story"))
    correction = remove_stories(editor, fire, ids("fire-3"))
    assert ["fire-3", "fire-3-copy-0"] in groups()
    assert (home("fire-0"), membership("fire-0").cluster.story_count) == (fire, 3)
    assert membership("fire-3").cluster.headline == membership("fire-3").cluster.topic.name == story("fire", 3).title
    assert set(Membership.objects.values_list("pk", "story")) == membership_ids
    assert (correction.author, correction.summary.count("and 1 reprint from")) == (editor, 1)


def test_a_later_reprint_follows_a_removed_story(editor, news):
    remove_stories(editor, news[0], ids("fire-3"))
    cluster(reprint("fire", 3, copy=1))
    assert ["fire-3", "fire-3-copy-0", "fire-3-copy-1"] in groups()


def test_stories_removed_together_do_not_end_up_together(editor, news):
    remove_stories(editor, news[0], ids("fire-1", "fire-2"))
    assert ["fire-1"] in groups() and ["fire-2"] in groups()


def test_a_false_reprint_can_be_taken_from_its_original(editor, news):
    fire, vote, _ = news
    move_stories(editor, fire, ids("fire-3-copy-0"), vote)
    assert (home("fire-3"), home("fire-3-copy-0"), membership("fire-3-copy-0").reprint_of) == (fire, vote, None)


def test_a_cluster_whose_last_story_moves_leads_to_where_it_went(editor, news):
    _, vote, fair = news
    add_stories(editor, ids("fire-0"), fair)
    move_stories(editor, fair, ids("fair-0"), vote)
    assert Cluster.objects.get(pk=fair).merged_into_id == vote
    assert Cluster.objects.get(pk=vote).story_count == 5


def test_a_story_can_be_in_a_second_cluster_and_be_removed_from_that_alone(editor, news):
    fire, vote, _ = news
    add_stories(editor, ids("fire-3"), vote)
    assert (home("fire-3"), Cluster.objects.get(pk=vote).story_count) == (fire, 4)
    with pytest.raises(ConflictError, match=r"already.*by ada"):
        add_stories(editor, ids("fire-3"), vote)
    remove_stories(editor, vote, ids("fire-3"))
    assert (home("fire-3"), Cluster.objects.get(pk=vote).story_count) == (fire, 3)


def test_a_new_cluster_gathers_stories_from_several(editor, news):
    made = create_cluster(editor, ids("fire-1", "vote-1", "fair-0"), " A busy\nweek\0 ").cluster
    cluster()
    made.refresh_from_db()
    assert ["fair-0", "fire-1", "vote-1"] in groups()
    assert (made.headline, len(made.terms)) == ("A busy week", 10)
    assert Cluster.objects.get(pk=news[2]).merged_into == made


def test_the_engine_never_heals_a_split(editor, news):
    fire, _, _ = news
    part = split_cluster(editor, fire, ids("fire-2", "fire-3")).cluster_id
    for number in range(4, 10, 2):
        cluster(story("fire", number), story("fire", number + 1))
    assert [home(f"fire-{number}") for number in range(4)] == [fire, fire, part, part]


def test_a_split_holds_when_one_half_has_joined_a_third_cluster(editor, news):
    fire, _, fair = news
    part = split_cluster(editor, fire, ids("fire-2", "fire-3")).cluster_id
    merge_clusters(editor, part, fair)
    move_stories(editor, fair, ids("fair-0"), news[1])
    cluster(*[story("fire", number) for number in range(4, 10)])
    assert (home("fire-0"), home("fire-2")) == (fire, fair)


def test_a_split_holds_when_the_engine_merges_one_half_into_a_third_cluster(editor, db):
    cluster(*stories(["fire"], 6))
    oldest = home("fire-0")
    part = split_cluster(editor, oldest, ids("fire-2", "fire-3", "fire-4", "fire-5"))
    split_cluster(editor, part.cluster_id, ids("fire-4", "fire-5"))
    KeepApart.objects.filter(cluster=oldest).delete()
    for number in range(6, 14, 2):
        cluster(story("fire", number), story("fire", number + 1))
    assert len(groups()) == 2
    assert home("fire-2") != home("fire-4")


def test_a_corrected_story_stays_when_its_text_changes(editor, db):
    edited = story("fire", 2, url="https://example.com/a")
    cluster(*stories(["fire", "vote"], 2), edited)
    move_stories(editor, home("fire-2"), ids("fire-2"), home("vote-0"))
    cluster(replace(edited, title=story("fire", 9).title))
    assert home("fire-2") == home("vote-0")


def test_what_cannot_be_done_is_refused_and_changes_nothing(editor, news):
    fire, vote, fair = news
    before = arrangement()
    refusals = {
        "at least one story": lambda: split_cluster(editor, fire, []),
        "at most 900": lambda: create_cluster(editor, range(1, 2000)),
        "no story of its own": lambda: remove_stories(editor, fair, ids("fair-0")),
        "would leave": lambda: create_cluster(editor, ids("vote-0", "vote-1", "vote-2")),
        "is not in": lambda: move_stories(editor, vote, ids("fire-0"), fair),
        "another cluster to move": lambda: move_stories(editor, fire, ids("fire-0"), fire),
        "another cluster to merge": lambda: merge_clusters(editor, fire, fire),
        "no cluster 1000000000000000000000": lambda: merge_clusters(editor, fire, 10**21),
        "no story 1000000000000000000000": lambda: add_stories(editor, [10**21], vote),
        "not clustered yet": lambda: add_stories(editor, [10**9], vote),
        "201 characters": lambda: split_cluster(editor, fire, ids("fire-0"), "x" * 201),
    }
    for reason, correct in refusals.items():
        with pytest.raises(CorrectionError, match=reason):
            correct()
    assert arrangement() == before
    assert not Correction.objects.exists()


def test_only_editors_correct_or_undo(editor, news):
    fire, vote, fair = news
    reader, correction = User.objects.create_user("reader"), merge_clusters(editor, fair, vote)
    with pytest.raises(PermissionDenied):
        merge_clusters(reader, fire, vote)
    with pytest.raises(PermissionDenied):
        undo_correction(reader, correction.pk)


def test_queries_do_not_grow_with_the_stories_moved(editor, db):
    cluster(*stories(["fire", "vote"], 2), *stories(["flood", "strike"], 20))
    counts = []
    for one, other in (("fire-0", "vote-0"), ("flood-0", "strike-0")):
        editor.get_all_permissions()
        with CaptureQueriesContext(connection) as queries:
            undo_correction(editor, merge_clusters(editor, home(one), home(other)).pk)
        counts.append(len(queries))
    assert counts[1] <= counts[0]
