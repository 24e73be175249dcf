from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone

from clustering.models import Membership
from scraper.models import Story


class Preferences(models.Model):
    class Theme(models.TextChoices):
        SYSTEM = "system", "As the device is set"
        LIGHT = "light"
        DARK = "dark"

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="preferences"
    )
    time_zone = models.CharField(max_length=64, blank=True)
    theme = models.CharField(max_length=10, choices=Theme, default=Theme.SYSTEM)
    shortcuts = models.BooleanField("keyboard shortcuts", default=True)
    read_through = models.BigIntegerField(default=0, help_text="The last membership when all was marked read.")

    class Meta:
        verbose_name_plural = "preferences"

    def __str__(self) -> str:
        return f"Preferences of user {self.user_id}"

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.time_zone) if self.time_zone else UTC


class ReadMark(models.Model):
    """Whether one user has read one story in its cluster. It overrides `Preferences.read_through`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="read_marks")
    # Without a constraint, because an undo brings a deleted membership back under its old id.
    membership = models.ForeignKey(Membership, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    story = models.ForeignKey(Story, on_delete=models.CASCADE, related_name="+")
    read = models.BooleanField(default=True, help_text="False when marked unread.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "membership"], name="one_read_mark")]

    def __str__(self) -> str:
        return f"Story {self.story_id} is {'read' if self.read else 'unread'}"


class Star(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="stars")
    story = models.ForeignKey(Story, on_delete=models.CASCADE, related_name="stars")
    starred_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "story"], name="one_star")]

    def __str__(self) -> str:
        return f"Star on story {self.story_id}"


class Mute(models.Model):
    class Kind(models.TextChoices):
        WORD = "word", "Word or phrase"
        OUTLET = "outlet", "Source"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="mutes")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(max_length=200)

    class Meta:
        ordering = ["kind", "text"]
        constraints = [models.UniqueConstraint(fields=["user", "kind", "text"], name="one_mute")]

    def __str__(self) -> str:
        return self.text
