"""The states that a source can be in, as a badge and as a filter."""

from typing import Any

from django.contrib import admin
from django.db.models import Case, QuerySet, Value, When
from django.http import HttpRequest
from django.utils import timezone

from scraper.models import Source

STATES = {
    "failing": "Failing",
    "silent": "Gone silent",
    "new": "Not yet fetched",
    "working": "Working",
    "paused": "Paused",
}


def with_state(sources: QuerySet[Source]) -> QuerySet[Source]:
    state = Case(
        When(active=False, then=Value("paused")),
        When(failures__gt=0, then=Value("failing")),
        When(last_success_at=None, then=Value("new")),
        When(silent_after__lt=timezone.now(), then=Value("silent")),
        default=Value("working"),
    )
    return sources.annotate(state=state)


class HealthFilter(admin.SimpleListFilter):
    title = parameter_name = "health"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(STATES.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(state=self.value()) if self.value() else queryset
