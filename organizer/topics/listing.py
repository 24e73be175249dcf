"""Lists of topics, each shown by one of its clusters, and the subjects that they fall under."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone

from clustering.database.prepared import prepared
from clustering.engine.topics.subjects import SUBJECTS
from clustering.lookups import clusters_in_order
from clustering.models import Cluster, Topic
from organizer.reading.filters import PERIODS, Filters
from organizer.web.paging import in_growing_steps


def newest_clusters(topics: QuerySet[Topic], filters: Filters) -> Iterator[list[Cluster]]:
    """Each topic's newest cluster that passes the filters, in the topics' order, read in growing steps."""
    if length := PERIODS.get(filters.period):
        topics = topics.filter(last_published__gte=timezone.now() - length)
    newest = filters.clusters().filter(topic=OuterRef("pk")).order_by("-first_published").values("pk")[:1]
    leads = topics.annotate(lead=Subquery(newest)).values_list("lead", flat=True)
    for step in in_growing_steps(leads):
        yield clusters_in_order([pk for pk in step if pk])


def subject_label(key: str) -> str:
    return SUBJECTS[key].label if key in SUBJECTS else ""


def subjects_in_use() -> list[str]:
    return [key for found in _subjects_found() for key, exists in zip(SUBJECTS, found, strict=True) if exists]


@prepared
def _subjects_found() -> QuerySet[Any]:
    in_use = [Exists(Topic.objects.filter(subject=key, cluster_count__gt=0)) for key in SUBJECTS]
    return Topic.objects.values_list(*in_use)[:1]
