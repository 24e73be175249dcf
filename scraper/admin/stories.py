from django.contrib import admin
from django.db.models import Max, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator

from scraper.admin.lists import RecordAdmin, SourceFilter, from_now
from scraper.models import Story
from scraper.parsing.urls import clean_link, page_of
from scraper.stories.identity import digest
from scraper.stories.removal import delete_stories

HEADLINES_SEARCHED = 50_000


@admin.register(Story)
class StoryAdmin(RecordAdmin[Story]):
    list_display = ["headline", "outlet", "published", "stored", "article"]
    list_filter = [SourceFilter]
    list_select_related = ["article_job"]
    search_fields = ["title"]
    search_help_text = f"A scraped story's address, or words in one of the newest {HEADLINES_SEARCHED:,} headlines."
    fields = [
        *("title", "link", "canonical_url", "outlet", "source", "author", "language", "published", "first_seen"),
        *("imported_id", "article", "text"),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Story], search_term: str
    ) -> tuple[QuerySet[Story], bool]:
        if url := clean_link(search_term):
            listed = Story.objects.filter(sightings__key=digest(page_of(url)))
            return queryset.filter(pk__in=list(listed.values_list("pk", flat=True))), False
        if search_term:
            newest = Story.objects.aggregate(newest=Max("pk"))["newest"] or 0
            queryset = queryset.filter(pk__gt=newest - HEADLINES_SEARCHED)
        return super().get_search_results(request, queryset, search_term)

    def delete_model(self, request: HttpRequest, obj: Story) -> None:
        delete_stories(Story.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Story]) -> None:
        delete_stories(Story.objects.filter(pk__in=list(queryset.values_list("pk", flat=True))))

    def headline(self, story: Story) -> str:
        return Truncator(str(story)).chars(140)

    def stored(self, story: Story) -> str | None:
        return from_now(story.first_seen)

    @admin.display(description="Address")
    def link(self, story: Story) -> str:
        return format_html('<a href="{0}" rel="noreferrer">{0}</a>', story.url) if story.url else "-"

    def article(self, story: Story) -> str:
        if story.has_full_text:
            return "Full text"
        job = getattr(story, "article_job", None)
        if not job:
            return "Not fetched"
        if not job.error:
            return "Waiting"
        return f"{job.error} It will be tried again." if job.due_at else job.error
