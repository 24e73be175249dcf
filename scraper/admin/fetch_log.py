from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from scraper.admin.lists import RecordAdmin, SourceFilter, badge, from_now
from scraper.models import FetchLog
from scraper.parsing.urls import without_credentials


@admin.register(FetchLog)
class FetchLogAdmin(RecordAdmin[FetchLog]):
    list_display = ["time", "source", "result", "what_happened", "duration"]
    list_display_links = None
    list_filter = [SourceFilter, "ok"]
    list_select_related = ["source"]

    def has_delete_permission(self, request: HttpRequest, obj: FetchLog | None = None) -> bool:
        return False

    def time(self, entry: FetchLog) -> str | None:
        return from_now(entry.at)

    def result(self, entry: FetchLog) -> str:
        return badge("working", "Fetched") if entry.ok else badge("failing", "Failed")

    @admin.display(description="Outcome and address")
    def what_happened(self, entry: FetchLog) -> str:
        return format_html("{}<small>{}</small>", entry.outcome, without_credentials(entry.url))

    def duration(self, entry: FetchLog) -> str:
        return f"{entry.seconds:.1f}\N{NO-BREAK SPACE}s"
