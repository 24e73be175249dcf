import calendar
import uuid

from django.db import models
from django.utils import timezone

from clustering.models import Cluster
from organizer.models.anchors import anchor_field
from organizer.models.profiles import Profile

LONGEST_SUBJECT = 300


class Watch(models.Model):
    """A profile that has a channel. Its row is locked while alerts are raised or handed to a channel."""

    profile = models.OneToOneField(Profile, primary_key=True, on_delete=models.CASCADE, related_name="watch")
    since = models.BigIntegerField(help_text="The last membership at the last check that succeeded.")
    checked_through = models.BigIntegerField(db_index=True, help_text="The last membership at the last check.")

    class Meta:
        verbose_name_plural = "watches"

    def __str__(self) -> str:
        return f"Watch on profile {self.profile_id}"

    @property
    def is_failing(self) -> bool:
        failed = Delivery.objects.filter(channel__profile=self.pk).exclude(error="")
        return failed.filter(models.Q(is_test=False) | models.Q(channel__stopped_at__isnull=False)).exists()


class Alert(models.Model):
    """A cluster came into a profile. The row stays, so that it is never announced again."""

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="alerts")
    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="+")
    anchor = anchor_field("The story that matched best.")
    raised_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Alert on cluster {self.cluster_id}"


class Channel(models.Model):
    """One way in which a profile's alerts reach its owner."""

    class Kind(models.TextChoices):
        FEED = "feed"
        MAIL = "mail", "Digest"
        WEBHOOK = "webhook"

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=10, choices=Kind)
    secret = models.CharField(
        max_length=64,
        unique=True,
        help_text="In a feed's address or a digest's link to unsubscribe, or signing a webhook.",
    )
    url = models.CharField("address", max_length=2000, blank=True)
    weekday = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        choices=[(None, "Every day"), *((day, f"Every {name}") for day, name in enumerate(calendar.day_name))],
    )
    hour = models.PositiveSmallIntegerField(default=7, choices=[(hour, f"{hour:02}:00") for hour in range(24)])
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Of the next digest.")
    time_zone = models.CharField(max_length=64, blank=True, help_text="The owner's, when `due_at` was worked out.")
    queued_through = models.BigIntegerField(default=0, help_text="The last alert that went into a digest.")
    resting_until = models.DateTimeField(null=True, help_text="From the receiver's Retry-After.")
    stopped_at = models.DateTimeField(null=True, help_text="When the receiver answered 410 Gone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "kind"], name="one_channel")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of profile {self.profile_id}"


class Delivery(models.Model):
    """One digest or one call of a webhook, with a range of the profile's alerts."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        SKIPPED = "skipped"
        FAILED = "failed"

    channel = models.ForeignKey(Channel, on_delete=models.CASCADE, related_name="deliveries")
    message_id = models.UUIDField(default=uuid.uuid4, help_text="The same in every attempt.")
    first_alert = models.BigIntegerField()
    last_alert = models.BigIntegerField()
    is_test = models.BooleanField(default=False)
    server = models.CharField(max_length=300, blank=True, help_text="The webhook's host; empty for mail.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    subject = models.CharField(max_length=LONGEST_SUBJECT, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Empty unless it is waiting.")
    leased_until = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return f"Delivery {self.message_id}: {self.state}"
