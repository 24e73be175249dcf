import pytest

from clustering.database.prepared import prepared
from clustering.lookups import clusters_by_id
from clustering.models import Cluster
from tests.clustering.search.indexed_stories import open_cluster

pytestmark = pytest.mark.django_db


def describe(cluster_ids, topic_id):
    clusters = Cluster.objects.filter(pk__in=cluster_ids).exclude(topic=topic_id).exclude(headline="100% {0}")
    return clusters.order_by("pk").values_list("pk", "terms", "renamed", "last_published")


def test_it_gives_the_rows_of_the_query_for_each_set_of_ids():
    first, second, third = (open_cluster() for _ in range(3))
    Cluster.objects.filter(pk=third.pk).update(headline="100% {0}")
    run = prepared(describe)

    for arguments in (([first.pk, second.pk, third.pk], 0), ([second.pk], 0), ([first.pk], first.topic_id)):
        assert run(*arguments) == list(describe(*arguments))
    assert len(run([first.pk, second.pk, third.pk], 0)) == 2


def test_models_come_whole_and_current():
    cluster = open_cluster()
    clusters_by_id([cluster.pk])
    Cluster.objects.update(terms=["ferry"])

    [loaded] = clusters_by_id([cluster.pk, 10**30]).values()

    stored = Cluster.objects.values().get()
    assert {name: getattr(loaded, name) for name in stored} == stored


def test_no_ids_ask_nothing(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert clusters_by_id([]) == {}


def test_only_numbers_reach_the_sql():
    with pytest.raises(ValueError, match="format code"):
        clusters_by_id(["1"])
