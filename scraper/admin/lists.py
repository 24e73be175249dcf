"""What the scraper's admin lists have in common."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.html import format_html
from django.utils.timesince import timesince

from scraper.models import Source


class AdminMedia:
    css = {"all": ["scraper/admin.css"]}


def from_now(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    now = timezone.now()
    span = timesince(min(moment, now), max(moment, now), depth=1)
    words = f"{span} ago" if moment < now else f"in {span}"
    if abs(moment - now) < timedelta(minutes=1):
        words = "just now" if moment < now else "in a moment"
    return format_html('<time title="{}">{}</time>', f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S %Z}", words)


def badge(state: str, label: str) -> str:
    return format_html('<span class="health health-{}">{}</span>', state, label)


class CappedPaginator(Paginator[Any]):
    """Counting a million rows takes longer than showing a page of them, so only the newest are paged through."""

    max_listed = 10_000

    @cached_property
    def count(self) -> int:
        return int(self.object_list.order_by().values("pk")[: self.max_listed].count())  # type: ignore[attr-defined]


class RecordAdmin[ModelT: Model](admin.ModelAdmin[ModelT]):
    """A long list that the scraper writes and people only read, newest first."""

    change_list_template = "admin/scraper/record_list.html"
    Media = AdminMedia
    ordering = ["-pk"]
    sortable_by = ()
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return False


class SourceFilter(admin.SimpleListFilter):
    """Set by the links on a source's page. It shows only the chosen source, as there may be thousands."""

    title = parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(source.pk), str(source)) for source in Source.objects.filter(pk=self._chosen())]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(source=self._chosen()) if self.value() else queryset

    def _chosen(self) -> int:
        value = self.value() or ""
        return int(value) if value.isdecimal() and len(value) < 18 else 0
