from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.lookups import In
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from clustering.corrections.models import Redirect
from clustering.models import Cluster, Membership, survivor_id_of
from organizer.models.anchors import anchor_cluster_id, anchor_field, chosen_cluster_id, may_lead_to
from organizer.models.profiles import Profile
from organizer.models.titles import title_or_opening
from scraper.models import Story
from scraper.stories.removal import deleting_stories

LONGEST_NAME = 100
LONGEST_NOTE = 20_000


class Folder(models.Model):
    """One node of a user's tree. Change it through `organizer.folders`, which keeps the tree a tree."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="folders")
    parent = models.ForeignKey("self", null=True, on_delete=models.CASCADE, related_name="children")
    name = models.CharField(max_length=LONGEST_NAME)
    note = models.TextField(blank=True)
    used_at = models.DateTimeField(default=timezone.now, help_text="When something was last filed here.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("folder", args=[self.pk])


class FolderItemQuerySet(models.QuerySet["FolderItem"]):
    def with_live_cluster(self) -> FolderItemQuerySet:
        """Adds `live_cluster_id`, which a filed cluster leads to today if any, and the ids that it is chosen from."""
        merges = Redirect.objects.filter(cluster=models.OuterRef("cluster"), correction__undone_at=None)
        return self.annotate(
            live_cluster_id=chosen_cluster_id(),
            address_id=survivor_id_of("cluster"),
            anchor_cluster_id=anchor_cluster_id(),
            is_merged_by_editor=models.Exists(merges),
        )

    def leading_to(self, cluster_ids: Collection[int]) -> FolderItemQuerySet:
        return self.filter(may_lead_to(cluster_ids), In(chosen_cluster_id(), list(cluster_ids))).with_live_cluster()


class FolderItem(models.Model):
    """A filed profile, cluster or story. It outlasts what it points to, and remembers how that read when filed."""

    class Kind(models.TextChoices):
        PROFILE = "profile"
        CLUSTER = "cluster"
        STORY = "story"

    folder = models.ForeignKey(Folder, on_delete=models.CASCADE, related_name="items")
    kind = models.CharField(max_length=10, choices=Kind)
    profile = models.ForeignKey(Profile, null=True, on_delete=models.SET_NULL, related_name="filings")
    cluster = models.ForeignKey(Cluster, null=True, on_delete=models.SET_NULL, related_name="filings")
    story = models.ForeignKey(Story, null=True, on_delete=models.SET_NULL, related_name="filings")
    anchor = anchor_field("The story that headed the cluster.")
    filed_at = models.DateTimeField(default=timezone.now)
    published = models.DateTimeField(null=True)
    outlet = models.CharField(max_length=200, blank=True, help_text="Whose words the extract is.")
    url = models.TextField(blank=True)
    title = models.TextField()
    extract = models.TextField(blank=True)
    note = models.TextField(blank=True)

    # Not stored: what to call it on a page, where that is not its title.
    shown_title = ""

    objects = FolderItemQuerySet.as_manager()

    # Set by `with_live_cluster`.
    live_cluster_id: int | None
    address_id: int | None
    anchor_cluster_id: int | None
    is_merged_by_editor = False

    def __str__(self) -> str:
        return self.shown_title or self.title

    def get_absolute_url(self) -> str:
        return reverse("folder_item", args=[self.pk])


class KeptStory(models.Model):
    """What remains of a deleted story that was filed, or was in a filed cluster."""

    item = models.ForeignKey(FolderItem, on_delete=models.CASCADE, related_name="kept_stories")
    published = models.DateTimeField()
    outlet = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)
    title = models.TextField()
    text = models.TextField(blank=True, help_text="Kept only for a story that was filed itself.")

    class Meta:
        verbose_name_plural = "kept stories"

    def __str__(self) -> str:
        return self.title


@receiver(post_save, sender=Profile)
def keep_profile_name(instance: Profile, **_: Any) -> None:
    instance.filings.update(title=instance.name)


# Connected as the models load, so that it runs before the receivers that take the stories out of their clusters.
@receiver(deleting_stories)
def keep_filed_stories(story_ids: Collection[int], **_: Any) -> None:
    kept = [
        _copy_of(story, item_id, story.text)
        for story in Story.objects.filter(pk__in=FolderItem.objects.filter(story__in=story_ids).values("story"))
        for item_id in story.filings.values_list("pk", flat=True)
    ]
    members = Membership.objects.filter(story__in=story_ids)
    filings = _filings_of(set(members.values_list("cluster", flat=True)))
    for member in members.filter(cluster__in=filings).select_related("story"):
        kept += [_copy_of(member.story, item_id, "") for item_id in filings[member.cluster_id]]
    KeptStory.objects.bulk_create(kept)


def _filings_of(cluster_ids: set[int]) -> dict[int, list[int]]:
    """The ids of the items that stand for each cluster.

    An item that finds its cluster through its anchor story is first pointed at the cluster itself, since that story
    may be among those being deleted.
    """
    filings = defaultdict(list)
    for item in FolderItem.objects.all().leading_to(cluster_ids):
        if item.address_id != item.live_cluster_id:
            FolderItem.objects.filter(pk=item.pk).update(cluster=item.live_cluster_id)
        filings[item.live_cluster_id or 0].append(item.pk)
    return filings


def _copy_of(story: Story, item_id: int, text: str) -> KeptStory:
    title = title_or_opening(story.title, story.text)
    return KeptStory(
        item_id=item_id, published=story.published, outlet=story.outlet, url=story.url, title=title, text=text
    )
