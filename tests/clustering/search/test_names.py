import pytest

from clustering.models import Cluster
from clustering.search import matching_clusters, parse_query
from clustering.search.find import every_cluster_id
from tests.clustering.search.indexed_stories import open_cluster, publish, search


@pytest.fixture
def named(db):
    cluster = open_cluster()
    publish("Warehouses burn", cluster=cluster, outlet="Courier")
    Cluster.objects.update(headline="The Great Blaze", renamed=True, language="en")
    return cluster


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("blazes", True),
        ('"great blaze"', True),
        ("blaze warehouse", True),
        ("blaze source:courier after:2025-01-01", True),
        ('"blaze great"', False),
        ("blaze flood", False),
        ("blaze NOT warehouse", False),
        ("blaze NOT great", False),
        ("blaze source:post", False),
        ("blaze before:2025-01-01", False),
    ],
)
def test_an_editors_name_is_searched_with_the_clusters_stories(named, text, matches):
    query, expected = parse_query(text), {named.pk} if matches else set()

    assert {match.cluster_id for match in search(text).clusters} == expected
    assert matching_clusters(query, [named.pk]) == every_cluster_id(query, 10) == expected


def test_a_name_counts_as_a_headline_and_its_stories_count_once(named):
    publish("Crews leave", "The blaze is out.", cluster=named)
    publish("Fair opens", "It was delayed by a blaze.")

    found = search("blaze")

    assert (found.clusters[0].cluster_id, found.story_count) == (named.pk, 3)
