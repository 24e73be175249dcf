"""Stores and indexes stories in clusters of the test's choosing."""

import uuid
from datetime import UTC, datetime

from django.db.models import F

from clustering.models import Cluster, Membership, Topic
from clustering.search import find_clusters, parse_query
from clustering.search.index import document_of, index_stories
from scraper.models import Story
from scraper.parsing.languages import language_code

NOON = datetime(2025, 3, 4, 12, tzinfo=UTC)


def open_cluster():
    topic = Topic.objects.create(name="Topic", last_published=NOON)
    return Cluster.objects.create(topic=topic, headline="Event", first_published=NOON, last_published=NOON, rank=0)


def join(cluster, story, main=True):
    Membership.objects.create(cluster=cluster, story=story, published=story.published, main=main)
    Cluster.objects.filter(pk=cluster.pk).update(story_count=F("story_count") + 1)


def publish(title="", text="", cluster=None, language="en", published=NOON, outlet=""):
    story = Story.objects.create(
        identity=uuid.uuid4().hex,
        title=title,
        text=text,
        language=language_code(language),
        published=published,
        outlet=outlet,
    )
    join(cluster or open_cluster(), story)
    index_stories([document_of(story)])
    return story


def search(text, **options):
    return find_clusters(parse_query(text), **options)


def found(text, **options):
    return {story_id for cluster in search(text, **options).clusters for story_id in cluster.story_ids}
