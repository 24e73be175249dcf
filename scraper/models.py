from datetime import UTC, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from scraper.parsing.urls import MAX_SOURCE_URL_LENGTH, host_of, without_credentials


class Source(models.Model):
    """A feed, news sitemap or web page that an administrator added."""

    class Kind(models.TextChoices):
        FEED = "feed"
        SITEMAP = "sitemap"
        PAGE = "page"

    url = models.CharField("address", max_length=MAX_SOURCE_URL_LENGTH, unique=True)
    name = models.CharField(max_length=200, blank=True)
    category = models.CharField(max_length=100, blank=True)
    language = models.CharField(max_length=12, blank=True)
    full_text = models.BooleanField("fetch each article's text", default=True)
    active = models.BooleanField(default=True)

    time_zone = models.CharField(max_length=64, blank=True)
    link_selector = models.CharField("article links", max_length=500, blank=True)
    body_selector = models.CharField("article body", max_length=500, blank=True)
    drop_selector = models.CharField("parts to drop", max_length=500, blank=True)
    include_pattern = models.CharField("only addresses like", max_length=500, blank=True)
    exclude_pattern = models.CharField("no addresses like", max_length=500, blank=True)

    kind = models.CharField(max_length=10, choices=Kind, blank=True, help_text="Empty until the first good fetch.")
    found_url = models.TextField("found at", blank=True, help_text="The feed or sitemap that the page named.")
    host = models.CharField(max_length=300, editable=False)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    body_digest = models.CharField(max_length=32, blank=True)
    last_download_at = models.DateTimeField(null=True, blank=True)

    next_fetch_at = models.DateTimeField("next fetch", default=timezone.now, db_index=True)
    last_success_at = models.DateTimeField("last success", null=True, blank=True)
    last_error = models.TextField(blank=True)
    failures = models.PositiveIntegerField("failures in a row", default=0)
    last_story_at = models.DateTimeField("newest story", null=True, blank=True)
    silent_after = models.DateTimeField(null=True, blank=True, help_text="When a lack of stories becomes unusual.")
    stories_per_day = models.FloatField(default=0)
    full_text_share = models.FloatField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name or without_credentials(self.url)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.host = host_of(self.polled_url)
        super().save(*args, **kwargs)

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.time_zone) if self.time_zone else UTC

    @property
    def polled_url(self) -> str:
        return self.found_url or self.url


class Story(models.Model):
    """One article, scraped or imported."""

    identity = models.CharField(max_length=32, unique=True)
    imported_id = models.TextField(blank=True)
    source = models.ForeignKey(
        Source, null=True, blank=True, on_delete=models.SET_NULL, related_name="stories", db_index=False
    )
    outlet = models.CharField(max_length=200, blank=True, help_text="The publisher. Two feeds of one site share it.")
    url = models.TextField(blank=True)
    canonical_url = models.TextField(blank=True, help_text="The address that the article gives for itself.")
    author = models.CharField(max_length=200, blank=True)
    language = models.CharField(max_length=12, blank=True)
    published = models.DateTimeField()
    first_seen = models.DateTimeField(default=timezone.now)
    has_full_text = models.BooleanField(default=False, help_text="Its article was fetched and read.")
    title = models.TextField(blank=True)
    # This column is last so that SQLite can read the others without following a long text across pages.
    text = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "stories"
        indexes = [
            models.Index(fields=["source", "id"], name="story_by_source"),
            models.Index(fields=["outlet"], name="story_by_outlet"),
        ]

    def __str__(self) -> str:
        return self.title or self.text[:80]


class Boilerplate(models.Model):
    """What was cut from a story's text because its outlet repeats it. With it, the text can be put together again."""

    story = models.OneToOneField(Story, primary_key=True, on_delete=models.CASCADE, related_name="boilerplate")
    cuts = models.TextField(help_text="JSON: a checksum of the text that is left, then each position and passage.")

    def __str__(self) -> str:
        return f"Boilerplate of story {self.story_id}"


class Arrival(models.Model):
    """A new or changed story that waits to be indexed and clustered.

    The clustering writer deletes the row when it is done. If `revision` has risen meanwhile, the story was edited,
    and the row stays so that the story is read again.
    """

    story = models.OneToOneField(Story, primary_key=True, on_delete=models.CASCADE, related_name="arrival")
    ready_at = models.DateTimeField(default=timezone.now, help_text="Later while its article is being fetched.")
    published = models.DateTimeField(default=timezone.now, help_text="The story's, so that they are taken in order.")
    live = models.BooleanField(default=True, help_text="Live stories go ahead of an archive import.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises each time the waiting story changes.")
    error = models.TextField(blank=True, help_text="Why the story was set aside, if it was.")

    class Meta:
        indexes = [models.Index(fields=["live", "published", "story"], name="arrival_order")]

    def __str__(self) -> str:
        return f"Arrival of story {self.story_id}"


class Sighting(models.Model):
    """The signature of an item as one source last listed it, by which the item is recognised at the next fetch.

    It is kept when its story is deleted, so that the story does not come back as new.
    """

    source = models.ForeignKey(Source, null=True, on_delete=models.SET_NULL, related_name="sightings")
    story = models.ForeignKey(Story, null=True, on_delete=models.SET_NULL, related_name="sightings")
    key = models.CharField(max_length=32, db_index=True, help_text="A digest of the link, or else of the title.")
    guid = models.CharField(max_length=32, blank=True, db_index=True)
    summary = models.CharField(max_length=32, blank=True)
    published = models.DateTimeField(null=True)
    title = models.TextField(blank=True)
    path_key = models.CharField(max_length=32, blank=True, db_index=True, help_text="A digest of title and path.")
    date_key = models.CharField(max_length=32, blank=True, db_index=True, help_text="Of title, publisher and date.")

    def __str__(self) -> str:
        return self.title


class Tombstone(models.Model):
    """The identity of a story that was deleted for good, kept so that no import or feed stores it again."""

    identity = models.CharField(max_length=32, primary_key=True)
    content = models.CharField(max_length=32, help_text="A digest of its title, or else of its text.")

    def __str__(self) -> str:
        return self.identity


class ArticleJob(models.Model):
    """An article that is still to be fetched, or that could not be."""

    sighting = models.OneToOneField(Sighting, on_delete=models.CASCADE, related_name="job")
    story = models.OneToOneField(Story, null=True, on_delete=models.CASCADE, related_name="article_job")
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="article_jobs")
    outlet = models.CharField(max_length=200, blank=True, help_text="For a story that is made from the page.")
    url = models.TextField()
    host = models.CharField(max_length=300)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Empty once it has been given up.")
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url


class DoubtfulPage(models.Model):
    """A fetched page that did not clearly match its link's headline. If others like it follow, it was a notice."""

    sighting = models.OneToOneField(Sighting, primary_key=True, on_delete=models.CASCADE, related_name="+")
    story = models.ForeignKey(Story, null=True, on_delete=models.CASCADE, related_name="+")
    url = models.TextField(help_text="The link, before any redirect.")
    text_key = models.CharField(max_length=32, db_index=True, help_text="A digest of the site and the page's text.")
    address_key = models.CharField(max_length=32, db_index=True, help_text="A digest of where the link ended.")
    is_unrelated = models.BooleanField(help_text="Its text is on neither the link's headline nor its summary.")
    replaced = models.JSONField(null=True, help_text="The story's values before the page filled it, until put back.")

    def __str__(self) -> str:
        return self.url


class Outlet(models.Model):
    """The name that stories from one site are credited to."""

    site = models.CharField(max_length=300, primary_key=True)
    name = models.CharField(max_length=200, unique=True)

    def __str__(self) -> str:
        return self.name


class Host(models.Model):
    """One server's robots.txt and the earliest time for the next request to it, shared by all workers."""

    name = models.CharField(max_length=300, primary_key=True)
    next_request_at = models.DateTimeField(default=timezone.now, db_index=True)
    resting_until = models.DateTimeField(null=True, help_text="Set when it answers 429 or 503.")
    crawl_delay = models.FloatField(default=0)
    robots_read_at = models.DateTimeField(null=True)
    robots = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


class Lease(models.Model):
    """Reserves one source or article for one worker. It expires, so a killed worker blocks nothing for long."""

    source = models.OneToOneField(Source, null=True, on_delete=models.CASCADE, related_name="lease")
    job = models.OneToOneField(ArticleJob, null=True, on_delete=models.CASCADE, related_name="lease")
    host = models.CharField(max_length=300)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Lease on {self.host}"


class FetchLog(models.Model):
    """One fetch of a source, or one failed fetch of an article. Only a source's latest entries are kept."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="log")
    at = models.DateTimeField("time", default=timezone.now)
    url = models.TextField("address")
    ok = models.BooleanField("succeeded")
    outcome = models.TextField()
    seconds = models.FloatField()

    class Meta:
        verbose_name = "fetch log entry"
        verbose_name_plural = "fetch log entries"

    def __str__(self) -> str:
        return f"{self.url}: {self.outcome}"
