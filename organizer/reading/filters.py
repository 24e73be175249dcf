"""Narrows the shared clusters by period, category, source and language.

A page wants the first few clusters in some order. When few clusters pass a filter, the database should find those and
sort them. When many do, it should walk the order's index, where the next one is never far. SQLite cannot tell which is
the case, and either mistake reads the whole archive, so each filter is counted first, up to FEW.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Trim
from django.db.models.lookups import Exact
from django.utils import timezone

from clustering.models import Cluster, ClusterQuerySet, Membership
from scraper.models import Source, Story

PERIODS = {"day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta(days=30), "all": None}
FEW = 5000


@dataclass(frozen=True)
class Filters:
    period: str = ""
    category: str = ""
    source: str = ""
    language: str = ""
    unread: bool = False

    def clusters(self) -> ClusterQuerySet:
        """`unread` is left to the caller, who knows the user."""
        clusters = self._in_period().listed()
        if self.language:
            is_rare = _are_few(Cluster.objects.filter(language=self.language))
            # For a common language, Trim() stops the database from choosing the language index over the order's.
            clusters = clusters.filter(Exact(F("language") if is_rare else Trim("language"), self.language))
        if self.category:
            sources = list(Source.objects.filter(category=self.category).values_list("pk", flat=True))
            clusters = clusters.filter(_has_story("source__in", sources))
        if self.source:
            clusters = clusters.filter(_has_story("outlet", self.source))
        return clusters

    def by_prominence(self) -> QuerySet[Cluster]:
        """Within a chosen period the best covered come first, or every period would show today's news."""
        if not self.period:
            # One index has both the language and the rank, so it suits any language.
            clusters = self.clusters().filter(language=self.language) if self.language else self.clusters()
            return clusters.order_by("-rank", "-pk")
        is_quiet = PERIODS.get(self.period) and _are_few(self._in_period())
        outlets = F("outlet_count") + 0 if is_quiet else F("outlet_count")
        return self.clusters().order_by(outlets.desc(), "-pk")

    def _in_period(self) -> ClusterQuerySet:
        length = PERIODS.get(self.period)
        return Cluster.objects.filter(last_published__gte=timezone.now() - length) if length else Cluster.objects.all()


def _are_few(rows: QuerySet[Any]) -> bool:
    return not rows.values("pk")[FEW:].exists()


def _has_story(lookup: str, value: object) -> Q:
    memberships = Membership.objects.filter(**{f"story__{lookup}": value})
    if _are_few(Story.objects.filter(**{lookup: value})):
        return Q(pk__in=memberships.values("cluster"))
    return Q(Exists(memberships.filter(cluster=OuterRef("pk"))))
