from datetime import UTC, datetime
from math import log

import pytest

from clustering.models import Cluster, Topic
from clustering.topics.summaries import refresh_topics, summarise_topics

pytestmark = pytest.mark.django_db


def day(number):
    return datetime(2025, 3, number, tzinfo=UTC)


def add_topic(parent, days, subject="other", headline="Harbour wall falls"):
    topic = Topic.objects.create(parent=parent, subject=subject)
    for each in days:
        Cluster.objects.create(
            topic=topic, headline=headline, first_published=day(each), last_published=day(each), rank=each
        )
    summarise_topics([topic.pk])
    return topic


@pytest.fixture
def parent():
    return Topic.objects.create(is_parent=True)


def test_a_storyline_sums_up_its_topics(parent):
    add_topic(parent, [3, 4], "health")
    add_topic(parent, [9], "sport")
    add_topic(parent, [])
    summarise_topics([parent.pk])
    parent.refresh_from_db()
    assert (parent.cluster_count, parent.first_published, parent.last_published) == (3, day(3), day(9))
    assert (parent.subject, parent.name, parent.rank) == ("health", "Harbour wall falls", pytest.approx(9 + log(3)))


def test_a_storyline_is_renamed_only_when_it_doubles(parent):
    add_topic(parent, [1, 2])
    refresh_topics([add_topic(parent, [3], headline="Inquiry opens").pk])
    assert Topic.objects.get(pk=parent.pk).name == "Harbour wall falls"
    add_topic(parent, [4], headline="Directors are charged")
    assert Topic.objects.get(pk=parent.pk).name == "Directors are charged"


def test_an_emptied_storyline_keeps_its_dates(parent):
    topic = add_topic(parent, [5])
    topic.clusters.all().delete()
    refresh_topics([topic.pk])
    parent.refresh_from_db()
    assert (parent.cluster_count, parent.last_published) == (0, day(5))
