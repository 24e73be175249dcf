from django.db import models
from django.utils import timezone


class Source(models.Model):
    """A feed, news sitemap or web page that an administrator added."""

    url = models.URLField("address", max_length=2000, unique=True)
    name = models.CharField(max_length=200, blank=True)
    category = models.CharField(max_length=100, blank=True)
    language = models.CharField(max_length=12, blank=True)
    full_text = models.BooleanField("fetch each article's text", default=True)
    active = models.BooleanField(default=True)

    next_fetch_at = models.DateTimeField(default=timezone.now, db_index=True)
    last_success_at = models.DateTimeField(null=True, blank=True)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name or self.url


class Story(models.Model):
    """One article, scraped or imported."""

    identity = models.CharField(max_length=32, unique=True)
    imported_id = models.TextField(blank=True)
    source = models.ForeignKey(Source, null=True, blank=True, on_delete=models.SET_NULL, related_name="stories")
    outlet = models.CharField(max_length=200, blank=True, help_text="The publisher. Two feeds of one site share it.")
    url = models.TextField(blank=True)
    author = models.CharField(max_length=200, blank=True)
    language = models.CharField(max_length=12, blank=True)
    published = models.DateTimeField()
    first_seen = models.DateTimeField(default=timezone.now)
    title = models.TextField(blank=True)
    # Last, so that SQLite reads the other columns without following a long text across pages.
    text = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "stories"

    def __str__(self) -> str:
        return self.title or self.text[:80]


class Arrival(models.Model):
    """A new or changed story that waits to be indexed and clustered. Whoever does that deletes the row."""

    story = models.OneToOneField(Story, primary_key=True, on_delete=models.CASCADE, related_name="arrival")
    ready_at = models.DateTimeField(default=timezone.now, help_text="Later while its article is being fetched.")
    live = models.BooleanField(default=True, help_text="Live stories go ahead of an archive import.")
    error = models.TextField(blank=True, help_text="Why the story was set aside, if it was.")

    def __str__(self) -> str:
        return f"Arrival of story {self.story_id}"
