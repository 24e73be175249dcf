from django.db import models

from scraper.models import Story


class Topic(models.Model):
    """Clusters that form one running storyline."""

    name = models.CharField(max_length=200)
    cluster_count = models.PositiveIntegerField(default=0)
    last_published = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.name


class Cluster(models.Model):
    """The stories on one event. The summary fields are kept current, so a list of clusters needs no other table."""

    topic = models.ForeignKey(Topic, on_delete=models.PROTECT, related_name="clusters")
    merged_into = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="absorbed")
    language = models.CharField(max_length=12, blank=True)

    headline = models.TextField()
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

    def __str__(self) -> str:
        return self.headline


class Membership(models.Model):
    """A story's place in a cluster. Ids only grow and outlast merges, so an id marks what a reader has seen."""

    cluster = models.ForeignKey(Cluster, on_delete=models.CASCADE, related_name="memberships")
    story = models.ForeignKey(Story, on_delete=models.CASCADE, related_name="memberships")
    main = models.BooleanField(default=True)
    reprint_of = models.ForeignKey(Story, null=True, on_delete=models.SET_NULL, related_name="+")
    published = models.DateTimeField(help_text="The story's, copied so that timelines need no join.")
    score = models.FloatField(null=True, help_text="None for the story that opened the cluster.")
    terms = models.JSONField(default=list, help_text="The shared terms that decided it.")

    def __str__(self) -> str:
        return f"Story {self.story_id} in cluster {self.cluster_id}"
