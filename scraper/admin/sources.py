from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from scraper.admin.forms import SourceForm
from scraper.models import Source
from scraper.sources import fetch_soon


@admin.register(Source)
class SourceAdmin(admin.ModelAdmin[Source]):
    form = SourceForm
    list_display = ["__str__", "category", "active", "last_success_at", "last_error", "next_fetch_at"]
    search_fields = ["name", "url"]
    actions = ["fetch_now"]

    @admin.action(description="Fetch now", permissions=["change"])
    def fetch_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self.message_user(request, f"Fetching {fetch_soon(sources)} of the selected sources.")
