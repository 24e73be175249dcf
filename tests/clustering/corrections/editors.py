"""Editors, and what their corrections must leave intact."""

from dataclasses import replace

from django.contrib.auth.models import Group, User

from clustering.corrections.editors import EDITORS
from clustering.models import Cluster, Link, Membership, Topic
from tests.clustering.news import membership, story


def make_editor(name):
    user = User.objects.create_user(name)
    user.groups.add(Group.objects.get(name=EDITORS))
    return user


def reprint(event, number, copy=0):
    return replace(story(event, number), id=f"{event}-{number}-copy-{copy}", source=f"Paper {copy}")


def ids(*names):
    return [membership(name).story_id for name in names]


def home(name):
    return membership(name).cluster_id


def arrangement():
    """Everything that undo must put back."""
    live = Cluster.objects.live()
    return {
        "memberships": set(Membership.objects.values_list("pk", "story", "cluster", "main", "reprint_of", "score")),
        "clusters": set(live.values_list("pk", "topic", "topic_fixed", "story_count", "outlet_count")),
        "names": set(live.filter(renamed=True).values_list("pk", "headline")),
        "topic names": set(Topic.objects.filter(renamed=True).values_list("pk", "name")),
        "links": set(Link.objects.values_list()),
    }


def wording():
    """What readers are shown of each cluster and topic, which undo puts back too if no story has arrived meanwhile."""
    shown = ("headline", "headline_story", "extract", "extract_outlet", "terms", "language")
    clusters = Cluster.objects.live().order_by("pk")
    return list(clusters.values("pk", *shown, "topic__name", "topic__subject", "topic__curated"))
