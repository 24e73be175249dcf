"""Lists of topics, each shown by one of its clusters, and the subjects that they fall under."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, When
from django.utils import timezone

from clustering.database.prepared import prepared
from clustering.engine.topics.subjects import SUBJECTS
from clustering.lookups import clusters_in_order
from clustering.models import Cluster, Topic
from organizer.reading.filters import PERIODS, Filters
from organizer.reading.listing import walk
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes
from organizer.web.paging import in_growing_steps


def newest_clusters(topics: QuerySet[Topic], filters: Filters, mutes: Mutes) -> Iterator[list[Cluster]]:
    """Each topic's newest unmuted cluster that passes the filters, in the topics' order, read in growing steps.

    A topic with only muted clusters gives its newest, so that it is counted as hidden.
    """
    if length := PERIODS.get(filters.period):
        topics = topics.filter(last_published__gte=timezone.now() - length)
    newest_first, viewer = filters.clusters().order_by("-first_published"), Viewer(mutes)
    children = Topic.objects.filter(parent=OuterRef(OuterRef("pk")))
    newest = Case(
        When(is_parent=True, then=Subquery(newest_first.filter(topic__in=children).values("pk")[:1])),
        default=Subquery(newest_first.filter(topic=OuterRef("pk")).values("pk")[:1]),
    )

    def in_place_of(muted: Cluster, topic_id: int) -> Cluster:
        candidates = walk(in_growing_steps(newest_first.under([topic_id])), viewer)
        return next((each.cluster for each in candidates if not each.is_muted), muted)

    for step in in_growing_steps(topics.annotate(lead=newest).values_list("lead", "pk", "cluster_count")):
        topic_of = {lead: pk for lead, pk, cluster_count in step if cluster_count > 1}
        leads = walk([clusters_in_order([lead for lead, _, _ in step if lead])], viewer)
        yield [
            in_place_of(cluster, topic_of[cluster.pk]) if is_muted and cluster.pk in topic_of else cluster
            for _, cluster, is_muted in leads
        ]


def subject_label(key: str) -> str:
    return SUBJECTS[key].label if key in SUBJECTS else ""


def subjects_in_use() -> list[str]:
    return [key for found in _subjects_found() for key, exists in zip(SUBJECTS, found, strict=True) if exists]


@prepared
def _subjects_found() -> QuerySet[Any]:
    in_use = [Exists(Topic.objects.filter(subject=key, parent=None, cluster_count__gt=0)) for key in SUBJECTS]
    return Topic.objects.values_list(*in_use)[:1]
