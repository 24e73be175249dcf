from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from clustering.models import Cluster
from organizer.models.anchors import anchor_field
from scraper.models import Story

LARGEST_PROFILE = 100
# Counting a query's matching clusters stops here, so that the commonest words do not hold up an update.
MOST_COUNTED = 20_000


class Profile(models.Model):
    """One user's saved query, or a tracker, which has examples and no query."""

    class Freshness(models.TextChoices):
        STRONG = "strong", "Latest first"
        BALANCED = "balanced", "Balanced"
        NONE = "none", "Best match, however old"

    class Breadth(models.IntegerChoices):
        NARROWEST = -2
        NARROW = -1
        BALANCED = 0
        BROAD = 1
        BROADEST = 2

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="profiles")
    name = models.CharField(max_length=100)
    query = models.TextField()
    size = models.PositiveSmallIntegerField(
        "clusters shown", default=10, validators=[MinValueValidator(1), MaxValueValidator(LARGEST_PROFILE)]
    )
    freshness = models.CharField(max_length=10, choices=Freshness, default=Freshness.BALANCED)
    breadth = models.SmallIntegerField(choices=Breadth, default=Breadth.BALANCED, help_text="Of a tracker.")
    terms = models.JSONField(
        default=list, blank=True, help_text="The words that a tracker followed at its last update."
    )
    waiting = models.PositiveIntegerField(default=0, help_text="How many rows an update would mark.")
    counted_through = models.BigIntegerField(default=0, help_text="The last membership when `waiting` was counted.")
    counted_generation = models.BigIntegerField(default=0, help_text="The clusters' generation then.")

    class Meta:
        ordering = [Lower("name"), "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])

    @property
    def is_tracker(self) -> bool:
        return not self.query


class Example(models.Model):
    """The owner's verdict on one story. A tracker's seeds are its first relevant examples."""

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="examples")
    story = models.ForeignKey(Story, on_delete=models.CASCADE, related_name="examples")
    relevant = models.BooleanField()
    cluster = models.ForeignKey(Cluster, models.SET_NULL, null=True, related_name="+", help_text="The story's, then.")
    through = models.BigIntegerField(default=0, help_text="The last membership then.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["profile", "story"], name="one_verdict")]

    def __str__(self) -> str:
        return f"Story {self.story_id} is {'relevant' if self.relevant else 'not relevant'}"


class Placement(models.Model):
    """The owner's word on one cluster, which overrides its rank."""

    class Kind(models.TextChoices):
        PINNED = "pinned"
        HIDDEN = "hidden"

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="placements")
    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="placements")
    kind = models.CharField(max_length=10, choices=Kind)
    anchor = anchor_field("The story that headed the cluster when it was pinned.")
    stories = models.JSONField(default=list, help_text="The ids of the cluster's own stories when it was hidden.")
    through = models.BigIntegerField(default=0, help_text="The last membership when it was hidden.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Cluster {self.cluster_id}: {self.kind}"


class Snapshot(models.Model):
    """What a profile showed after one update. Stories are told apart by membership ids, which only grow."""

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="snapshots")
    taken_at = models.DateTimeField(default=timezone.now)
    matched = models.PositiveIntegerField(help_text="How many clusters matched.")
    seen_before = models.BigIntegerField(null=True, help_text="The last membership at the update before this one.")
    seen_through = models.BigIntegerField(help_text="The last membership at this update.")

    class Meta:
        get_latest_by = "pk"

    def __str__(self) -> str:
        return f"Snapshot of profile {self.profile_id} at {self.taken_at:%Y-%m-%d %H:%M}"

    @property
    def matched_more(self) -> bool:
        """Whether the count of matches was cut short."""
        return self.matched >= MOST_COUNTED


class SnapshotEntry(models.Model):
    class State(models.TextChoices):
        NEW = "new"
        KEPT = "kept"
        DROPPED = "dropped"

    class Reason(models.TextChoices):
        OUTRANKED = "outranked", "outranked by other clusters"
        QUIET = "quiet", "gone quiet"
        UNMATCHED = "unmatched", "no longer matching"

    snapshot = models.ForeignKey(Snapshot, on_delete=models.CASCADE, related_name="entries")
    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="+")
    anchor = anchor_field("The story that matched best.")
    state = models.CharField(max_length=10, choices=State)
    reason = models.CharField(max_length=10, choices=Reason, blank=True, help_text="Why it was dropped.")
    new_stories = models.PositiveIntegerField(default=0)

    class Meta:
        # Entries are saved in the order that they are shown.
        ordering = ["pk"]
        verbose_name_plural = "snapshot entries"

    def __str__(self) -> str:
        return f"Cluster {self.cluster_id}: {self.state}"
