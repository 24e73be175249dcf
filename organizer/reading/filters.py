"""Narrows the shared clusters by period, category, source and language."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clustering.models import Cluster, Membership
from scraper.models import Source, Story

PERIODS = {"day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta(days=30), "all": None}
FEW_STORIES = 5000


@dataclass(frozen=True)
class Filters:
    period: str = ""
    category: str = ""
    source: str = ""
    language: str = ""
    unread: bool = False

    def clusters(self) -> QuerySet[Cluster]:
        """`unread` is left to the caller, who knows the user."""
        clusters = Cluster.objects.filter(merged_into=None, story_count__gt=0)
        if length := PERIODS.get(self.period):
            clusters = clusters.filter(last_published__gte=timezone.now() - length)
        if self.language:
            clusters = clusters.filter(language=self.language)
        if self.category:
            sources = list(Source.objects.filter(category=self.category).values_list("pk", flat=True))
            clusters = clusters.filter(_has_story("source__in", sources))
        if self.source:
            clusters = clusters.filter(_has_story("outlet", self.source))
        return clusters

    def by_prominence(self) -> QuerySet[Cluster]:
        """Within a chosen period the best covered come first, or every period would show today's news."""
        return self.clusters().order_by(*(["-outlet_count", "-pk"] if self.period else ["-rank", "-pk"]))


def _has_story(lookup: str, value: object) -> Q:
    """Start from the stories when they are few. When they are many, the next cluster that has one is never far."""
    memberships = Membership.objects.filter(**{f"story__{lookup}": value})
    if Story.objects.filter(**{lookup: value})[:FEW_STORIES].count() < FEW_STORIES:
        return Q(pk__in=memberships.values("cluster"))
    return Q(Exists(memberships.filter(cluster=OuterRef("pk"))))
