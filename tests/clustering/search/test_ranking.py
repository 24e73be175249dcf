from datetime import timedelta

import pytest

from clustering.models import Cluster
from clustering.search import matching_clusters, parse_query
from clustering.search.backends import sqlite
from tests.clustering.search.indexed_stories import NOON, found, join, open_cluster, publish, search

pytestmark = pytest.mark.django_db

FILLER = "Officials met again on other business. " * 20


def test_a_headline_beats_the_opening_and_that_beats_a_passing_mention():
    stories = [publish("Dam bursts"), publish("Valley floods", "A dam burst."), publish("Budget", FILLER + "dam")]
    assert [match.story_ids for match in search("dam").clusters] == [[story.pk] for story in stories]


def test_relevance_says_how_much_of_a_cluster_is_about_the_query():
    about, aside = open_cluster(), open_cluster()
    opening = publish("Valley floods", "A dam burst.", about, published=NOON + timedelta(hours=1))
    headlines = [publish("Dam bursts", cluster=about) for _ in range(4)]
    publish("Budget", FILLER + "dam", aside)
    for _ in range(9):
        publish("Budget", FILLER, aside)
    first, second = search("dam").clusters
    assert first.story_ids == [*(story.pk for story in reversed(headlines)), opening.pk]
    assert 0.85 < first.relevance <= 1
    assert 0 < second.relevance < 0.1


def test_every_required_word_counts_but_only_the_best_alternative():
    both = publish("Dam bursts in valley")
    publish("Dam bursts", FILLER + "valley", published=NOON + timedelta(hours=1))
    assert search("dam valley").clusters[0].story_ids == [both.pk]
    assert len({match.relevance for match in search("dam OR valley").clusters}) == 1


def test_a_source_filter_does_not_count_other_outlets_against_a_cluster():
    cluster = open_cluster()
    for outlet in ("Post", "Herald", "Courier", "Star"):
        publish("Dam bursts", cluster=cluster, outlet=outlet)
    assert search("dam source:post").clusters[0].relevance >= 0.8


def test_equal_clusters_come_newest_first():
    stories = [publish("Dam", published=NOON - timedelta(hours=hours)) for hours in (2, 0, 1)]
    assert [match.story_ids[0] for match in search("dam").clusters] == [stories[i].pk for i in (1, 2, 0)]


def test_a_story_in_two_clusters_shows_in_both_and_counts_once():
    join(open_cluster(), publish("Dam"), main=False)
    matches = search("dam", limit=1)
    assert (len(matches.clusters), matches.story_count, matches.truncated) == (2, 1, False)


def test_a_merged_cluster_is_left_out():
    cluster = open_cluster()
    publish("Dam", cluster=cluster)
    Cluster.record_merges({cluster.pk: open_cluster().pk})
    assert search("dam").clusters == []
    assert matching_clusters(parse_query("dam"), [cluster.pk]) == set()


def test_an_archive_imported_after_live_news_is_still_older():
    live = [publish("Dam", published=NOON - timedelta(hours=hours)) for hours in range(2)]
    archive = [publish("Dam", published=NOON - timedelta(days=900 + days)) for days in range(3)]
    matches = search("dam", limit=2)
    assert found("dam", limit=2) == {story.pk for story in live}
    assert (matches.truncated, matches.oldest) == (True, live[1].published)
    assert found(f"dam before:{matches.oldest.isoformat()}") == {story.pk for story in archive}


def test_clusters_still_match_whatever_their_age(monkeypatch):
    monkeypatch.setattr(sqlite, "KEYS_PER_STEP", 2)
    clusters = [open_cluster() for _ in range(3)]
    for years in range(12):
        title = "Dam" if years % 3 == 0 or years == 1 else "Bridge"
        publish(title, cluster=clusters[years % 3], published=NOON - timedelta(days=365 * years))
    ids = [cluster.pk for cluster in clusters]
    assert matching_clusters(parse_query("dam"), [*ids, 0]) == set(ids[:2])
    assert matching_clusters(parse_query("dam"), []) == set()


def test_an_empty_index_finds_nothing():
    matches = search("dam")
    assert (matches.clusters, matches.story_count, matches.truncated, matches.oldest) == ([], 0, False, None)


def test_the_number_of_queries_does_not_grow_with_the_matches(django_assert_max_num_queries):
    publish("Dam")
    with django_assert_max_num_queries(8) as for_one:
        assert search("dam").story_count == 1
    for _ in range(29):
        publish("Dam")
    with django_assert_max_num_queries(len(for_one)):
        assert search("dam").story_count == 30
