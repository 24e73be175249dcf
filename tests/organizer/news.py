"""Clusters of the test's choosing, so that tests of the pages do not depend on the engine's judgement."""

import math
from datetime import timedelta

from django.utils import timezone

from clustering.models import Cluster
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
    absorbed.memberships.update(cluster=survivor)
    Cluster.objects.filter(pk=absorbed.pk).update(merged_into=survivor)
    summarise(survivor)


def summarise(cluster):
    cluster.refresh_from_db()
    stories = [membership.story for membership in cluster.memberships.all()]
    cluster.leading_outlets = sorted({story.outlet for story in stories})
    cluster.outlet_count, cluster.story_count = len(cluster.leading_outlets), len(stories)
    cluster.first_published = min(story.published for story in stories)
    cluster.last_published = max(story.published for story in stories)
    cluster.rank = math.log(cluster.outlet_count) + cluster.last_published.timestamp() / 86400
    cluster.save()


def headlines(response):
    return [row.cluster.headline for row in response.context["rows"]]
