from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html

from scraper.admin.lists import AdminMedia, badge, from_now
from scraper.admin.source_pages import export_page, import_page, preview_page, removal_page
from scraper.models import Source
from scraper.parsing.urls import without_credentials
from scraper.sources import editing
from scraper.sources.forms import RULES, SourceForm
from scraper.sources.states import STATES, explain_waits, waiting_sources, with_state

FORM_SECTIONS: list[Any] = [
    (None, {"fields": ["url", "name", "category", "language", "full_text", "active"]}),
    ("Rules, for when the guess is wrong", {"fields": RULES, "classes": ["collapse"]}),
]
HEALTH_FIELDS = ["health", "read_as", "last_success", "next_fetch", "newest_story", "per_day", "with_text"]


class HealthFilter(admin.SimpleListFilter):
    title = parameter_name = "health"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(STATES.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(state=self.value()) if self.value() else queryset


@admin.register(Source)
class SourceAdmin(admin.ModelAdmin[Source]):
    Media = AdminMedia
    form = SourceForm
    readonly_fields = HEALTH_FIELDS
    list_display = ["source", "health", "last_success", "next_fetch", "per_day", "with_text"]
    list_filter = [HealthFilter, "category", "kind", "full_text"]
    search_fields = ["name", "url", "category"]
    ordering = ["name", "url"]
    actions = ["fetch_now", "pause", "resume", "delete_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        return with_state(super().get_queryset(request))

    def get_fieldsets(self, request: HttpRequest, obj: Source | None = None) -> list[Any]:
        return [*FORM_SECTIONS, ("Health", {"fields": HEALTH_FIELDS})] if obj else FORM_SECTIONS

    def get_urls(self) -> list[URLPattern]:
        protect = self.admin_site.admin_view
        return [
            path("import/", protect(import_page), name="scraper_source_import"),
            path("export/", protect(export_page), name="scraper_source_export"),
            *super().get_urls(),
        ]

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        # Django runs this view in a transaction, which on SQLite would block all writers during the preview's fetch.
        if "_test" in request.POST:
            return preview_page(request, self, self.get_object(request, object_id) if object_id else None)
        return super().changeform_view(request, object_id, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Source, post_url_continue: str | None = None) -> HttpResponse:
        response = super().response_add(request, obj, post_url_continue)
        if not obj.active:
            self.message_user(request, "It is paused, so nothing is fetched until you resume it.", messages.WARNING)
        self._report_waits(request, Source.objects.filter(pk=obj.pk))
        return response

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        source = self.get_object(request, object_id)
        if not source or not self.has_delete_permission(request, source):
            return super().delete_view(request, object_id, extra_context)
        return removal_page(request, Source.objects.filter(pk=source.pk))

    @admin.action(description="Fetch now", permissions=["change"])
    def fetch_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        if queued := editing.fetch_soon(sources) - waiting_sources(sources).count():
            self.message_user(request, f"Sources queued for fetching: {queued}.")
        self._report_waits(request, sources)
        if paused := sources.filter(active=False).count():
            self.message_user(request, f"Paused, and so left alone: {paused}.", messages.WARNING)

    def _report_waits(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        if waits := explain_waits(sources):
            self.message_user(request, f"Not fetched yet: {waits}", messages.WARNING)

    @admin.action(description="Pause", permissions=["change"])
    def pause(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self.message_user(request, f"Sources paused: {editing.pause(sources)}.")

    @admin.action(description="Resume", permissions=["change"])
    def resume(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        # The list may be filtered by health, which resuming changes.
        chosen = Source.objects.filter(pk__in=list(sources.values_list("pk", flat=True)))
        self.message_user(request, f"Sources resumed: {editing.resume(chosen)}.")
        self._report_waits(request, chosen)

    @admin.action(description="Remove…", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse:
        return removal_page(request, sources)

    @admin.display(ordering="name")
    def source(self, source: Source) -> str:
        return format_html("{}<small>{}</small>", source, without_credentials(source.url) if source.name else "")

    @admin.display(ordering="state")
    def health(self, source: Any) -> str:
        detail = source.last_error
        if source.state == "silent":
            detail = format_html("Newest story {}", from_now(source.last_story_at))
        return format_html("{}<small>{}</small>", badge(source.state, STATES[source.state]), detail)

    def read_as(self, source: Source) -> str:
        kind = source.get_kind_display() or "Not known yet"
        return f"{kind}, found at {without_credentials(source.found_url)}" if source.found_url else kind

    @admin.display(ordering="last_success_at")
    def last_success(self, source: Source) -> str:
        return from_now(source.last_success_at) or "never"

    @admin.display(ordering="due_at")
    def next_fetch(self, source: Any) -> str | None:
        if not source.active:
            return "-"
        return "due" if source.due_at <= timezone.now() else from_now(source.due_at)

    def newest_story(self, source: Source) -> str:
        return from_now(source.last_story_at) or "none"

    @admin.display(description="Stories a day", ordering="stories_per_day")
    def per_day(self, source: Source) -> str:
        return f"{source.stories_per_day:.{1 if source.stories_per_day < 10 else 0}f}"

    @admin.display(description="Full text", ordering="full_text_share")
    def with_text(self, source: Source) -> str:
        if not source.full_text:
            return "off"
        return "-" if source.full_text_share is None else f"{source.full_text_share:.0%}"
