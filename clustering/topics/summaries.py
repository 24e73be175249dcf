"""The fields of a topic that follow from its clusters, and those of a storyline that follow from its topics."""

from collections import defaultdict
from collections.abc import Callable, Collection

from django.db import connection
from django.db.models import Max

from clustering.engine.topics.naming import ClusterText, name_topic
from clustering.models import IS_LIVE_SQL, Cluster, StaleCluster, Topic, TopicCentroid, survivor_id_of
from scraper.database.raw_sql import run_for_each

_CLUSTERS_NAMING = 24
# A few clusters would name a storyline after one of its episodes.
_CLUSTERS_NAMING_PARENT = 300
# This reads only the topic's part of the `topic_thread` index. An emptied topic keeps its dates.
_RECOUNT = f"""
    UPDATE clustering_topic AS topic SET (cluster_count, first_published, last_published, rank) = (
        SELECT count(*), coalesce(min(member.first_published), topic.first_published),
               coalesce(max(member.last_published), topic.last_published),
               coalesce(max(member.rank) + ln(nullif(count(*), 0)), 0)
        FROM clustering_cluster AS member WHERE member.topic_id = topic.id AND member.{IS_LIVE_SQL}
    ) WHERE topic.id = %s
"""
# Taking ln(cluster_count) from a topic's rank leaves that of its best cluster.
_RECOUNT_PARENT = """
    UPDATE clustering_topic AS topic SET (cluster_count, first_published, last_published, rank) = (
        SELECT coalesce(sum(child.cluster_count), 0), coalesce(min(child.first_published), topic.first_published),
               coalesce(max(child.last_published), topic.last_published),
               coalesce(max(child.rank - ln(child.cluster_count)) + ln(sum(child.cluster_count)), 0)
        FROM clustering_topic AS child WHERE child.parent_id = topic.id AND child.cluster_count > 0
    ), subject = coalesce((
        SELECT child.subject FROM clustering_topic AS child WHERE child.parent_id = topic.id AND child.cluster_count > 0
        ORDER BY child.cluster_count DESC, child.id LIMIT 1
    ), topic.subject) WHERE topic.id = %s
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
    """Recount these topics and storylines, and the storylines that the topics are in.

    A growing one is renamed only when it doubles, so that readers can still recognise it. `rename_all` renames those
    in `topic_ids` regardless.
    """
    if not topic_ids:
        return
    topics = Topic.objects.filter(pk__in=topic_ids)
    found = list(topics.values_list("pk", "is_parent", "parent", survivor_id_of("parent")))
    # An emptied topic can be filled again after its storyline has been merged into another.
    left_behind = [(survivor, pk) for pk, _, parent, survivor in found if parent != survivor]
    if left_behind:
        run_for_each("UPDATE clustering_topic SET parent_id = %s WHERE id = %s", left_behind)
    renaming = set(topic_ids) if rename_all else set()
    _summarise([pk for pk, is_parent, _, _ in found if not is_parent], _RECOUNT, _choose_names, renaming)
    parents = {pk if is_parent else parent for pk, is_parent, _, parent in found if is_parent or parent}
    _summarise(sorted(parents), _RECOUNT_PARENT, _choose_parent_names, renaming)


def _summarise(
    topic_ids: list[int], recount: str, choose_names: Callable[[list[int]], dict[int, str]], renaming: set[int]
) -> None:
    if not topic_ids:
        return
    automatic = Topic.objects.filter(pk__in=topic_ids, renamed=False).values_list("pk", "cluster_count")
    former_counts = dict(automatic.all())
    with connection.cursor() as cursor:
        cursor.executemany(recount, [(pk,) for pk in topic_ids])
        outgrown = [
            pk
            for pk, count in automatic
            if pk in renaming or count == 1 or count.bit_length() != former_counts[pk].bit_length()
        ]
        names = [(name, pk) for pk, name in choose_names(outgrown).items()]
        cursor.executemany("UPDATE clustering_topic SET name = %s WHERE id = %s", names)


def _choose_names(topic_ids: list[int]) -> dict[int, str]:
    members = defaultdict(list)
    clusters = Cluster.objects.live().filter(topic__in=topic_ids).order_by("-outlet_count", "-pk")
    for topic, headline, extract, terms in clusters.values_list("topic", "headline", "extract", "terms"):
        members[topic].append(ClusterText(headline, extract, terms))
    return {topic: name_topic(described[:_CLUSTERS_NAMING]) for topic, described in members.items()}


def _choose_parent_names(parent_ids: list[int]) -> dict[int, str]:
    names = {}
    for parent in parent_ids:
        clusters = Cluster.objects.live().under([parent]).order_by("-outlet_count", "-pk")[:_CLUSTERS_NAMING_PARENT]
        if described := [ClusterText(*row) for row in clusters.values_list("headline", "extract", "terms")]:
            names[parent] = name_topic(described)
    return names
