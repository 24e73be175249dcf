from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection

from clustering.search import matching_clusters, parse_query
from clustering.search.backends import current_backend
from clustering.search.index import document_of, index_stories, rebuild_index, remove_stories
from clustering.search.keys import ALL_KEYS
from clustering.search.query import Phrase
from tests.clustering.search.indexed_stories import NOON, found, open_cluster, publish, search

pytestmark = pytest.mark.django_db


def edit(story, **fields):
    vars(story).update(fields)
    story.save()


def test_a_changed_story_is_found_by_its_new_words_and_date_only():
    cluster = open_cluster()
    story = publish("Dam leaks", cluster=cluster)
    edit(story, title="Dam bursts", published=NOON + timedelta(days=2))
    index_stories([document_of(story)])
    assert found("bursts after:2025-03-05") == found("dam -leaks") == {story.pk}
    assert found("leaks") == found("dam before:2025-03-05") == set()
    assert matching_clusters(parse_query("leaks"), [cluster.pk]) == set()
    assert search("dam").story_count == 1


@pytest.mark.parametrize("way", ["removed first", "edited, then removed", "removed afterwards", "never removed"])
def test_a_deleted_story_is_not_found_and_lends_no_words_to_the_next(way):
    story = publish("Dam leaks")
    story_id = story.pk
    if way == "edited, then removed":
        edit(story, title="Dam holds")
    if way in ("removed first", "edited, then removed"):
        remove_stories([story_id])
    story.delete()
    if way == "removed afterwards":
        remove_stories([story_id])
    later = publish("Bridge opens")
    assert found("dam OR leaks OR holds") == set()
    assert found("bridge") == found("-dam") == {later.pk}


def test_removing_a_story_takes_its_terms_out_of_the_index():
    story = publish("Dam leaks", "東京", outlet="Daily Post")
    remove_stories([story.pk])
    assert current_backend().newest_keys(Phrase(("dam",)), ALL_KEYS, 10) == []
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM search_entry")
        assert cursor.fetchone() == (0,)


def test_deleted_stories_do_not_crowd_out_older_matches():
    kept = publish("Dam", published=NOON - timedelta(days=1))
    for _ in range(60):
        publish("Dam").delete()
    assert found("dam", limit=1) == {kept.pk}
    assert not search("dam", limit=1).truncated


def test_rebuilding_indexes_the_stories_as_they_now_are():
    story = publish("Dam leaks")
    edit(story, title="Dam bursts")
    rebuild_index()
    assert found("bursts") == {story.pk}
    assert found("leaks") == set()


def test_stories_that_fill_a_second_move_into_the_next():
    last_moment = NOON.replace(microsecond=999_999)
    stories = [publish("Dam", published=moment) for moment in (NOON + timedelta(seconds=1), last_moment, last_moment)]
    assert found("dam") == {story.pk for story in stories}


def test_a_story_from_before_1970_keeps_its_date():
    moment = datetime(1889, 5, 31, 15, 10, tzinfo=UTC)
    publish("Dam bursts", published=moment)
    assert search("dam before:1900").seconds == [moment.timestamp()]


@pytest.mark.parametrize(
    "text", ["", "🙂", "x" * 5000, "\\ ' : & 1,5 ¶ ¤en", " ".join(map(str, range(50_000)))], ids=lambda text: text[:9]
)
def test_an_odd_story_is_indexed(text):
    story = publish(text, text)
    assert found("lang:en") == {story.pk}
