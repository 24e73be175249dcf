"""Clusters of the test's choosing, so that tests of the pages do not depend on the engine's judgement."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from clustering.changes import changing_clusters
from clustering.engine.detection.outcome import Merge, Reason
from clustering.models import Cluster, Membership
from clustering.summaries import read_members, tally
from clustering.writer.memberships import save_merges
from tests.clustering.search.indexed_stories import open_cluster, publish


def event(headline, outlets=1, hours_ago=1, **story):
    cluster = open_cluster()
    Cluster.objects.filter(pk=cluster.pk).update(
        headline=headline, language=story.get("language", "en"), extract_outlet=story.get("outlet", "Outlet 0")
    )
    for number in range(outlets):
        report(cluster, headline, hours_ago, **{"outlet": f"Outlet {number}"} | story)
    return cluster


def report(cluster, title, hours_ago=0, **fields):
    story = publish(title, cluster=cluster, published=timezone.now() - timedelta(hours=hours_ago), **fields)
    summarise(cluster)
    return story


def merge(absorbed, survivor):
    """As the engine merges, which unlike an editor's merge leaves no history and no rule."""
    save_merges([Merge(absorbed.pk, survivor.pk, Reason(score=1.0, terms=[]))])
    summarise(survivor)


def summarise(cluster):
    """The real counts, dates and rank. The headline stays the test's own."""
    counted = tally(read_members([cluster.pk])[cluster.pk])
    Cluster.objects.filter(pk=cluster.pk).update(**counted._asdict())
    cluster.refresh_from_db()


def headlines(response):
    return [row.cluster.headline for row in response.context["rows"]]


def split(stories, target=None):
    """As the engine takes back a wrong join: the stories keep their memberships, and leave no history and no rule."""
    with changing_clusters() as changed:
        members = Membership.objects.filter(story__in=stories, main=True)
        source = members[0].cluster
        dates = {"first_published": source.first_published, "last_published": source.last_published}
        target = target or Cluster.objects.create(topic=source.topic, language=source.language, rank=0, **dates)
        Membership.objects.filter(Q(pk__in=members) | Q(reprint_of__in=stories)).update(cluster=target)
        Membership.drop_duplicates([target.pk])
        changed.update([source.pk, target.pk])
    target.refresh_from_db()
    return target
