"""The fields of a topic that follow from its clusters."""

from collections import defaultdict
from collections.abc import Collection

from django.db import connection
from django.db.models import Count, Max, Min

from clustering.engine.topics.naming import Described, name_topic
from clustering.models import Cluster, StaleCluster, Topic, TopicCentroid
from scraper.rows import stored_time

_CLUSTERS_NAMING = 24


def refresh_topics(topic_ids: Collection[int]) -> None:
    """Call this inside `changing_clusters` for each topic that a cluster has left. It finds the others itself.

    Counts, dates and names are right at once. The writer then rebuilds the centroids.
    """
    summarise_topics(topic_ids, rename_all=True)
    TopicCentroid.objects.filter(pk__in=topic_ids).delete()
    members = Cluster.objects.filter(topic__in=topic_ids, merged_into=None).values("topic")
    stale = [StaleCluster(cluster_id=pk) for pk in members.annotate(one=Max("pk")).values_list("one", flat=True)]
    StaleCluster.objects.bulk_create(stale, ignore_conflicts=True)


def summarise_topics(topic_ids: Collection[int], rename_all: bool = False) -> None:
    """A growing topic is named again only each time that it doubles, so that readers can follow it."""
    topics = Topic.objects.filter(pk__in=topic_ids).values_list("pk", "name", "renamed", "cluster_count")
    members = Cluster.objects.filter(topic__in=topic_ids, merged_into=None).values_list("topic")
    tallies = {
        pk: (count, stored_time(first), stored_time(last))
        for pk, count, first, last in members.annotate(Count("pk"), Min("first_published"), Max("last_published"))
    }
    names, outgrown = {}, []
    for pk, name, renamed, former_count in topics:
        names[pk] = name
        count = tallies[pk][0] if pk in tallies else 0
        if count and not renamed and (rename_all or count == 1 or count.bit_length() != former_count.bit_length()):
            outgrown.append(pk)
    names |= _choose_names(outgrown)
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE clustering_topic SET name = %s, cluster_count = %s, first_published = %s, last_published = %s"
            " WHERE id = %s",
            [(names[pk], *tally, pk) for pk, tally in tallies.items()],
        )
    Topic.objects.filter(pk__in=names.keys() - tallies.keys()).update(cluster_count=0)


def _choose_names(topic_ids: Collection[int]) -> dict[int, str]:
    members = defaultdict(list)
    clusters = Cluster.objects.filter(topic__in=topic_ids, merged_into=None).order_by("-outlet_count", "-pk")
    for topic, headline, extract, terms in clusters.values_list("topic", "headline", "extract", "terms"):
        members[topic].append(Described(headline, extract, terms))
    return {topic: name_topic(described[:_CLUSTERS_NAMING]) for topic, described in members.items()}
