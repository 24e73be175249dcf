from django.conf import settings
from django.db import models
from django.utils import timezone

from clustering.models import Cluster, Topic
from scraper.models import Story

_FORMER_EDITOR = "a former editor"


class Correction(models.Model):
    """One change made by an editor, with what is needed to undo it."""

    class Kind(models.TextChoices):
        REMOVE_STORIES = "remove_stories"
        MOVE_STORIES = "move_stories"
        ADD_STORIES = "add_stories"
        CREATE_CLUSTER = "create_cluster"
        SPLIT_CLUSTER = "split_cluster"
        MERGE_CLUSTERS = "merge_clusters"
        RENAME_CLUSTER = "rename_cluster"
        MOVE_CLUSTER = "move_cluster"
        CREATE_TOPIC = "create_topic"
        RENAME_TOPIC = "rename_topic"
        MOVE_TOPIC = "move_topic"
        CREATE_STORYLINE = "create_storyline"
        ADD_LINK = "add_link"
        REMOVE_LINK = "remove_link"

    kind = models.CharField(max_length=20, choices=Kind)
    summary = models.TextField(help_text="What was done, with the names of the time.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="corrections")
    made_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    cluster = models.ForeignKey(
        Cluster, models.SET_NULL, null=True, related_name="+", help_text="Where the result can be seen."
    )
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="+", help_text="The one named or joined.")
    clusters = models.ManyToManyField(Cluster, related_name="corrections", help_text="Every one that it touched.")
    details = models.JSONField(default=dict, help_text="What undo needs, by kind.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

    @property
    def author_name(self) -> str:
        return str(self.author or _FORMER_EDITOR)

    @property
    def undoer_name(self) -> str:
        return str(self.undone_by or _FORMER_EDITOR)

    @property
    def summary_with_author(self) -> str:
        return f"{self.summary} (by {self.author_name})."


class Move(models.Model):
    """What a correction did to one membership."""

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="moves")
    story = models.ForeignKey(Story, models.CASCADE, related_name="moves")
    membership_id = models.BigIntegerField()
    main = models.BooleanField()
    source_id = models.BigIntegerField(
        null=True, db_index=True, help_text="The cluster that it left. None if the correction made it."
    )
    parted_from_id = models.BigIntegerField(null=True, help_text="The original that this reprint left behind.")
    reason = models.JSONField(default=dict, help_text="A second membership's score and terms, in case it is deleted.")

    def __str__(self) -> str:
        return f"Story {self.story_id} in correction {self.correction_id}"


class Redirect(models.Model):
    """Records that a correction made `cluster` lead to another, so that undo can reverse that.

    `emptied` is the cluster that lost its last story. `cluster` is that one, or one merged into it earlier.
    """

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="redirects")
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="+")
    emptied = models.ForeignKey(Cluster, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Cluster {self.cluster_id} in correction {self.correction_id}"


class FormerSummary(models.Model):
    """How one cluster or one topic read before a correction, with its centroid."""

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="former_summaries")
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    topic = models.ForeignKey(Topic, models.CASCADE, null=True, related_name="+")
    signature = models.CharField(max_length=64, help_text="Of the stories or clusters that it was made from.")
    fields = models.JSONField()
    last_day = models.FloatField(null=True, help_text="None if there was no centroid.")
    record = models.BinaryField(default=b"")
    fingerprints = models.BinaryField(default=b"")

    class Meta:
        verbose_name_plural = "former summaries"

    def __str__(self) -> str:
        return f"Summary before correction {self.correction_id}"
