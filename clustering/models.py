"""Clusters, topics and memberships, the rules that editors set, and the engine's stored state."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

from clustering.database.ids import among
from clustering.engine.topics.subjects import OTHER
from scraper.database.raw_sql import run_for_each
from scraper.models import Story

# The condition of `MergeableQuerySet.live`, for the few queries that are written in SQL.
IS_LIVE_SQL = "merged_into_id IS NULL"


def survivor_id_of(relation: str) -> Coalesce:
    """For a query on another table: the id that the cluster or topic in its field `relation` goes by now."""
    return Coalesce(f"{relation}__merged_into", relation)


def parent_topic_of(relation: str) -> Coalesce:
    """For a query on another table: the id of the storyline that the topic in `relation` is in, or else its own."""
    return Coalesce(f"{relation}__parent", relation)


class MergeableQuerySet[Row: Mergeable](models.QuerySet[Row]):
    def live(self) -> Self:
        """Those that have not been merged into another."""
        return self.filter(merged_into=None)

    def with_absorbed(self, ids: Collection[int]) -> Self:
        """Those with these ids, and all that were merged into them."""
        return self.filter(models.Q(pk__in=ids) | models.Q(merged_into__in=ids))

    def survivor_pairs(self) -> models.QuerySet[Row, tuple[int, int]]:
        """Each one's id, with the id that it goes by now."""
        return self.values_list("pk", Coalesce("merged_into", "pk"))


class Mergeable(models.Model):
    """A merge keeps the absorbed row, so that its id still leads somewhere and the merge can be undone.

    `merged_into` always names a live row, never another absorbed one, so one step finds the survivor.
    """

    merged_into_id: int | None

    class Meta:
        abstract = True

    @property
    def is_live(self) -> bool:
        return self.merged_into_id is None

    @property
    def survivor_id(self) -> int:
        return self.merged_into_id or self.pk

    @property
    def survivor(self) -> Self:
        """Itself, or the one that it was merged into."""
        return self.merged_into or self  # type: ignore[attr-defined]

    @classmethod
    def record_merges(cls, survivors: Mapping[int, int]) -> None:
        """Point each absorbed id, and whatever it had absorbed before, at its survivor, which must be live.

        The caller moves the contents. This is written in SQL because an import merges many rows in every batch.
        """
        moves = [(survivor, absorbed) for absorbed, survivor in survivors.items()]
        for column in ("merged_into_id", "id"):
            run_for_each(f"UPDATE {cls._meta.db_table} SET merged_into_id = %s WHERE {column} = %s", moves)

    @classmethod
    def undo_merge(cls, restored_id: int, absorbed_ids: Iterable[int]) -> None:
        """Make a row live again, and point the rows that it had absorbed back at it."""
        rows: models.QuerySet[Any] = cls._default_manager.all()
        rows.filter(pk__in=absorbed_ids).exclude(pk=restored_id).update(merged_into=restored_id)
        rows.filter(pk=restored_id).update(merged_into=None)


class ClusterQuerySet(MergeableQuerySet["Cluster"]):
    def listed(self) -> Self:
        """Those that lists may show: live, and holding a story."""
        return self.live().filter(story_count__gt=0)

    def under(self, topic_ids: Collection[int]) -> Self:
        """Those of these topics, and of the topics in any storylines among them."""
        topics = Topic.objects.filter(models.Q(pk__in=topic_ids) | models.Q(parent__in=topic_ids))
        return self.filter(topic__in=topics)


def _index_where_set(field: str) -> models.Index:
    """Few rows have these fields, so most inserts leave the index alone."""
    return models.Index(fields=[field], condition=models.Q(**{f"{field}__isnull": False}), name=f"{field}_where_set")


def _summary_story(meaning: str) -> models.ForeignKey[Story | None, Story | None]:
    """A reference to a story.

    It needs no index or constraint, as deleting a story refreshes its clusters' summaries.
    """
    return models.ForeignKey(
        Story, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False, help_text=meaning
    )


class Topic(Mergeable):
    """The clusters of one running story, or a storyline that holds several such topics.

    An emptied topic keeps its row, so that its id is never used again. It may keep its parent too.
    """

    name = models.CharField(max_length=200)
    renamed = models.BooleanField(default=False, db_default=False, help_text="An editor chose the name, so it stays.")
    curated = models.BooleanField(
        default=False,
        db_default=False,
        help_text="An editor made or named it, or moved a cluster in or out. The engine never merges it away.",
    )
    merged_into = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    parent = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="children", db_index=False)
    is_parent = models.BooleanField(
        default=False, db_default=False, help_text="A storyline: it has no clusters of its own, and no parent."
    )
    parent_fixed = models.BooleanField(
        default=False, db_default=False, help_text="An editor chose the parent, or chose none."
    )
    subject = models.CharField(max_length=20, default=OTHER, help_text="A key of SUBJECTS.")
    cluster_count = models.PositiveIntegerField(default=0, help_text="Merged clusters do not count.")
    first_published = models.DateTimeField(default=timezone.now)
    last_published = models.DateTimeField(default=timezone.now)
    rank = models.FloatField(default=0, db_default=0, help_text="Its best cluster's, raised by their number.")

    objects = MergeableQuerySet["Topic"].as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["subject", "last_published"], name="topic_by_subject"),
            models.Index(fields=["rank"], condition=models.Q(cluster_count__gt=1), name="running_topics"),
            models.Index(fields=["merged_into"], condition=models.Q(merged_into__isnull=False), name="merged_topics"),
            models.Index(fields=["id"], condition=models.Q(curated=True), name="curated_topics"),
            _index_where_set("parent"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def parent_topic(self) -> int:
        """The id of its storyline, or else its own."""
        return self.parent_id or self.pk

    @property
    def is_chapter(self) -> bool:
        """Whether it is more than one event under its own headline, and so is shown as a part of its storyline."""
        return self.cluster_count > 1 or self.renamed

    @property
    def storyline(self) -> Topic | None:
        """Its parent, unless that holds nothing else and so has nothing to show a reader."""
        return self.parent if self.parent and self.parent.cluster_count > self.cluster_count else None

    @property
    def noun(self) -> str:
        return "storyline" if self.is_parent else "topic"


class Cluster(Mergeable):
    """The stories on one event. The summary fields are kept current, so a list of clusters needs no other table."""

    topic = models.ForeignKey(Topic, on_delete=models.PROTECT, related_name="clusters", db_index=False)
    topic_fixed = models.BooleanField(default=False, db_default=False, help_text="An editor chose the topic.")
    merged_into = models.ForeignKey(
        "self", null=True, on_delete=models.PROTECT, related_name="absorbed", db_index=False
    )
    continues = models.ForeignKey(
        "self",
        null=True,
        on_delete=models.SET_NULL,
        related_name="continuations",
        db_index=False,
        help_text="The full cluster whose overflow this is.",
    )
    language = models.CharField(max_length=12, blank=True)

    headline = models.TextField()
    renamed = models.BooleanField(default=False, help_text="An editor chose the headline, so it stays.")
    headline_story = _summary_story("The central story, which gives the headline and the extract.")
    first_report = _summary_story("The earliest story.")
    extract = models.TextField(blank=True)
    extract_outlet = models.CharField(max_length=200, blank=True)
    terms = models.JSONField(default=list)
    leading_outlets = models.JSONField(default=list)
    outlet_count = models.PositiveIntegerField(default=0, help_text="Independent outlets: reprints do not count.")
    story_count = models.PositiveIntegerField(default=0, help_text="Reprints included.")
    reprint_count = models.PositiveIntegerField(default=0)
    first_published = models.DateTimeField()
    last_published = models.DateTimeField(db_index=True)
    rank = models.FloatField(db_index=True, help_text="Outlets and freshness in one number that does not age.")

    objects = ClusterQuerySet.as_manager()

    class Meta:
        indexes = [
            _index_where_set("merged_into"),
            _index_where_set("continues"),
            models.Index(fields=["language", "rank"], name="cluster_by_language"),
            models.Index(fields=["outlet_count"], name="cluster_by_outlets"),
            models.Index(fields=["id"], condition=models.Q(renamed=True), name="renamed_clusters"),
            models.Index(
                fields=["topic", "merged_into", "first_published", "last_published", "rank"], name="topic_thread"
            ),
        ]

    def __str__(self) -> str:
        return self.headline


class Membership(models.Model):
    """A story's place in a cluster.

    A story has one main membership, and may have secondary ones in other clusters that it also covers. Ids only grow
    and outlast merges, so the highest id that a reader has seen serves as their watermark.
    """

    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="memberships")
    story = models.ForeignKey(Story, on_delete=models.CASCADE, related_name="memberships")
    main = models.BooleanField(default=True)
    reprint_of = models.ForeignKey(Story, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False)
    published = models.DateTimeField(help_text="The story's, copied so that timelines need no join.")
    score = models.FloatField(null=True, help_text="None for the story that opened the cluster.")
    terms = models.JSONField(default=list, help_text="The shared terms that decided it.")

    class Meta:
        indexes = [_index_where_set("reprint_of")]
        constraints = [
            models.UniqueConstraint(fields=["story"], condition=models.Q(main=True), name="one_main_cluster")
        ]

    def __str__(self) -> str:
        return f"Story {self.story_id} in cluster {self.cluster_id}"

    @classmethod
    def drop_duplicates(cls, cluster_ids: Iterable[int]) -> None:
        """A merge can put a story in one cluster twice. Keep its main membership, or else the older one."""
        same = cls.objects.filter(story=models.OuterRef("story"), cluster=models.OuterRef("cluster"))
        preferred = same.filter(models.Q(main=True) | models.Q(pk__lt=models.OuterRef("pk")))
        duplicates = cls.objects.filter(models.Exists(preferred), cluster__in=among(cluster_ids), main=False)
        cls.objects.filter(pk__in=list(duplicates.values_list("pk", flat=True))).delete()


class KeepTogether(models.Model):
    """An editor placed this story, so the engine never takes it out of its cluster."""

    story = models.OneToOneField(Story, primary_key=True, on_delete=models.CASCADE, related_name="keep_together")

    def __str__(self) -> str:
        return f"Story {self.story_id} stays"


class KeepApart(models.Model):
    """The engine never merges these two clusters, or those that they have been merged into."""

    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="+")
    other = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Clusters {self.cluster_id} and {self.other_id} stay apart"


class Link(models.Model):
    """An editor's decision on two clusters: either a link that they added, or that no automatic link is to be shown."""

    class Kind(models.TextChoices):
        """What the target is to the origin."""

        CAUSE = "cause"
        EFFECT = "effect"
        EARLIER = "earlier"
        LATER = "later"
        SAME_DAY = "same_day", "Same day"
        SAME_PEOPLE = "same_people", "Same people or organisation"
        SAME_PLACE = "same_place", "Same place"
        SIMILAR = "similar", "Similar subject"

    origin = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="links_from")
    target = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="links_to")
    kind = models.CharField(max_length=12, choices=Kind)
    suppressed = models.BooleanField(default=False, help_text="Hides the pair's automatic link, whatever its kind.")
    note = models.CharField(max_length=300, blank=True, help_text="Shown as the evidence.")

    def __str__(self) -> str:
        return f"Cluster {self.origin_id} to {self.target_id}: {self.kind}"


class Centroid(models.Model):
    """The engine's record of a live cluster. It can always be rebuilt from the cluster's stories."""

    cluster = models.OneToOneField(Cluster, primary_key=True, on_delete=models.CASCADE, related_name="centroid")
    last_day = models.FloatField(db_index=True, help_text="Of its newest story, in days since 1970.")
    record = models.BinaryField(help_text="The engine's CENTROID record.")
    fingerprints = models.BinaryField(help_text="One for each story that is not a reprint.")

    def __str__(self) -> str:
        return f"Centroid of cluster {self.cluster_id}"


class TopicCentroid(models.Model):
    """The engine's record of a topic. It can always be rebuilt from the centroids of the topic's clusters."""

    topic = models.OneToOneField(Topic, primary_key=True, on_delete=models.CASCADE, related_name="+")
    running = models.BooleanField(help_text="It has more than one cluster.")
    last_day = models.FloatField()
    record = models.BinaryField(help_text="A clustering.engine.topics.records.TOPIC.")

    class Meta:
        indexes = [models.Index(fields=["running", "last_day"], name="topic_candidates")]

    def __str__(self) -> str:
        return f"Centroid of topic {self.topic_id}"


class StaleCluster(models.Model):
    """A cluster whose stories changed outside the engine. The writer rebuilds these before it places any story."""

    cluster = models.OneToOneField(Cluster, primary_key=True, on_delete=models.CASCADE, related_name="+")
    regroup = models.BooleanField(
        default=False, db_default=False, help_text="Its topic may be joined with others, as after an upgrade."
    )

    def __str__(self) -> str:
        return f"Cluster {self.cluster_id} is stale"


class WriterState(models.Model):
    """A single row, which holds the writer's lease and the generation that every change to clusters raises."""

    generation = models.BigIntegerField(default=0, help_text="Rises with every batch and every correction.")
    last_cluster_id = models.BigIntegerField(default=0, help_text="Ids are never used twice.")
    format = models.PositiveIntegerField(default=0, help_text="Of the stored centroids and counts; 0 before any.")
    text_versions = models.TextField(blank=True, db_default="", help_text="Of the libraries that made the terms.")
    removed_from_index = models.BigIntegerField(db_default=0, help_text="Stories, since it was last compacted.")
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Generation {self.generation}"


class Change(models.Model):
    """What one generation changed, so that a writer whose memory is older can catch up."""

    generation = models.BigIntegerField(primary_key=True)
    clusters = models.JSONField()
    counted = models.BinaryField(default=b"", help_text="The batch's part of the term counts.")

    def __str__(self) -> str:
        return f"Generation {self.generation}"


class Checkpoint(models.Model):
    """The term counts as of a generation. It replaces every earlier checkpoint and change."""

    generation = models.BigIntegerField(primary_key=True)
    counts = models.BinaryField()

    def __str__(self) -> str:
        return f"Counts at generation {self.generation}"
