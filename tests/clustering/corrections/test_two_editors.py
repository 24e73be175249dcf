import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.errors import ConflictError
from clustering.corrections.history import latest_correction
from clustering.corrections.models import Correction
from clustering.corrections.stories import create_cluster, move_stories, remove_stories
from clustering.corrections.topics import create_topic, move_cluster, rename_topic
from clustering.models import Cluster
from tests.clustering.corrections.editors import home, ids
from tests.clustering.news import cluster, groups, story


def at_once(*jobs):
    """What each returned, or the conflict that it met."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        except ConflictError as conflict:
            return conflict
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@pytest.mark.django_db(transaction=True)
def test_of_two_opposite_merges_one_wins_and_the_other_is_told(editor, rival, news):
    fire, vote, _ = news
    results = at_once(lambda: merge_clusters(editor, fire, vote), lambda: merge_clusters(rival, vote, fire))
    winner, loser = sorted(results, key=lambda result: isinstance(result, ConflictError))
    assert loser.cause == winner == Correction.objects.get()
    assert home("fire-0") == home("vote-0") == winner.cluster_id


@pytest.mark.django_db(transaction=True)
def test_two_editors_and_a_batch_all_succeed_on_one_cluster(editor, rival, news):
    fire, vote, _ = news
    removed, moved = ids("fire-1"), ids("fire-2")
    at_once(
        lambda: remove_stories(editor, fire, removed),
        lambda: move_stories(rival, fire, moved, vote),
        lambda: cluster(story("fair", 1)),
    )
    assert Correction.objects.count() == 2
    assert (["fire-1"] in groups(), home("fire-2"), home("fair-1")) == (True, vote, home("fair-0"))


def test_an_editor_on_a_stale_page_overwrites_nothing(editor, rival, news):
    fire, vote, fair = news
    seen, topic = latest_correction(), Cluster.objects.get(pk=vote).topic_id
    move_stories(editor, fire, ids("fire-1"), vote)
    rename_cluster(editor, fire, "Fire")
    rename_topic(editor, topic, "Votes")
    move_cluster(editor, fair, topic)
    stale = [
        lambda: move_stories(rival, fire, ids("fire-1"), fair),
        lambda: create_cluster(rival, ids("fire-1", "fair-0"), seen=seen),
        lambda: rename_cluster(rival, fire, "Blaze", seen),
        lambda: rename_topic(rival, topic, "Ballots", seen),
        lambda: create_topic(rival, "Fairs", [fair], seen),
    ]
    for correct in stale:
        with pytest.raises(ConflictError, match="by ada"):
            correct()
    rename_cluster(rival, vote, "The vote", seen)
    assert Correction.objects.filter(author=rival).count() == 1
