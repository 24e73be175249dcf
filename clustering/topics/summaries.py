"""The fields of a topic that follow from its clusters."""

from collections import defaultdict
from collections.abc import Collection

from django.db import connection
from django.db.models import Max

from clustering.engine.topics.naming import ClusterText, name_topic
from clustering.models import IS_LIVE_SQL, Cluster, StaleCluster, Topic, TopicCentroid

_CLUSTERS_NAMING = 24
# This reads only the topic's part of the `topic_thread` index. An emptied topic keeps its dates.
_RECOUNT = f"""
    UPDATE clustering_topic AS topic SET (cluster_count, first_published, last_published, rank) = (
        SELECT count(*), coalesce(min(member.first_published), topic.first_published),
               coalesce(max(member.last_published), topic.last_published),
               coalesce(max(member.rank) + ln(nullif(count(*), 0)), 0)
        FROM clustering_cluster AS member WHERE member.topic_id = topic.id AND member.{IS_LIVE_SQL}
    ) WHERE topic.id = %s
"""


def refresh_topics(topic_ids: Collection[int]) -> None:
    """Bring these topics' counts, dates and names up to date, and have the writer rebuild their centroids.

    `changing_clusters` does this for the topics that changed clusters are in. Call it inside that block for any topic
    that a cluster has left.
    """
    summarise_topics(topic_ids, rename_all=True)
    TopicCentroid.objects.filter(pk__in=topic_ids).delete()
    members = Cluster.objects.live().filter(topic__in=topic_ids).values("topic")
    stale = [StaleCluster(cluster_id=pk) for pk in members.annotate(one=Max("pk")).values_list("one", flat=True)]
    StaleCluster.objects.bulk_create(stale, ignore_conflicts=True)


def summarise_topics(topic_ids: Collection[int], rename_all: bool = False) -> None:
    """Recount these topics. A growing one is renamed only when it doubles, so that readers can still recognise it."""
    if not topic_ids:
        return
    automatic = Topic.objects.filter(pk__in=topic_ids, renamed=False).values_list("pk", "cluster_count")
    former_counts = dict(automatic.all())
    with connection.cursor() as cursor:
        cursor.executemany(_RECOUNT, [(pk,) for pk in topic_ids])
        outgrown = [
            pk
            for pk, count in automatic
            if rename_all or count == 1 or count.bit_length() != former_counts[pk].bit_length()
        ]
        names = [(name, pk) for pk, name in _choose_names(outgrown).items()]
        cursor.executemany("UPDATE clustering_topic SET name = %s WHERE id = %s", names)


def _choose_names(topic_ids: Collection[int]) -> dict[int, str]:
    members = defaultdict(list)
    clusters = Cluster.objects.live().filter(topic__in=topic_ids).order_by("-outlet_count", "-pk")
    for topic, headline, extract, terms in clusters.values_list("topic", "headline", "extract", "terms"):
        members[topic].append(ClusterText(headline, extract, terms))
    return {topic: name_topic(described[:_CLUSTERS_NAMING]) for topic, described in members.items()}
