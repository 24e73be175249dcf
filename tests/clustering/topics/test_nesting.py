"""Large storylines get a level above their topics."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from clustering.models import Cluster, Membership, Topic, WriterState
from clustering.writer.run import cluster_waiting
from clustering.writer.stored_format import adopt_format
from scraper.parsing.items import StoryRecord
from tests.clustering.news import EVERYDAY, START, cluster, rare_words

pytestmark = pytest.mark.django_db

STORM_WORDS = ["hurricane", "storm", "flooding", "evacuation", "landfall"]


def report(storyline, chapter, event):
    """It dwells on its storm's name, on its chapter's words, and on a few of its own. All storms are told alike."""
    chance = random.Random(f"{storyline} {chapter} {event}")
    name, *places = (word.title() for word in rare_words(storyline, 3))
    of_chapter = rare_words(f"{storyline} {chapter}", 30)
    own = [word.title() for word in rare_words(f"{storyline} {chapter} {event}", 14)]
    sentences = []
    for _ in range(12):
        words = [name, chance.choice(places), chance.choice(STORM_WORDS), *chance.sample(of_chapter, 2)]
        words += chance.sample(own, 3) + chance.sample(EVERYDAY, 8)
        chance.shuffle(words)
        sentences.append(f"The {' '.join(words)}.")
    return StoryRecord(
        id=f"{storyline}/{chapter}/{event}",
        url="",
        title=" ".join([name, *own[:4]]),
        text=" ".join(sentences),
        published=START + timedelta(days=3 * event, hours=chance.random() * 60),
        source=f"Paper {chance.randrange(30)}",
        language="en",
        event=storyline,
    )


def two_storms(events=range(16)):
    return [report(storm, chapter, n) for n in events for storm in ("north", "south") for chapter in range(3)]


def topmost():
    """For each topmost topic, the storms of its stories."""
    rows = Membership.objects.filter(main=True).values_list(
        "story__imported_id", "cluster__topic", "cluster__topic__parent"
    )
    found = {}
    for name, topic, parent in rows:
        found.setdefault(parent or topic, Counter())[name.partition("/")[0]] += 1
    return found


def check_each_storm_is_one_storyline():
    found = topmost()
    assert all(len(storms) == 1 for storms in found.values())
    for storm in ("north", "south"):
        assert max(storms[storm] for storms in found.values()) >= 44
    for storyline in Topic.objects.live().filter(is_parent=True, cluster_count__gt=0):
        assert storyline.name and storyline.parent is None
        assert storyline.cluster_count == Cluster.objects.live().filter(topic__parent=storyline).count()


@pytest.fixture
def small_topics(monkeypatch):
    """Topics stop growing early, so that a storm of a few dozen events needs several."""
    monkeypatch.setattr("clustering.engine.topics.grouper.SOFT_CAP", 6)


@pytest.mark.parametrize("at_once", [6, 1000])
def test_each_of_two_alike_storms_gets_its_own_storyline(small_topics, at_once):
    news = two_storms()
    for start in range(0, len(news), at_once):
        cluster(*news[start : start + at_once], live=at_once < len(news))
    assert Topic.objects.live().filter(is_parent=True, cluster_count__gt=0).count() == 2
    check_each_storm_is_one_storyline()


def test_a_topic_that_an_editor_took_out_stays_out(small_topics):
    cluster(*two_storms(range(8)), live=False)
    taken_out = Topic.objects.filter(parent__isnull=False, cluster_count__gt=0).earliest("cluster_count", "pk")
    Topic.objects.filter(pk=taken_out.pk).update(parent=None, parent_fixed=True, curated=True)
    cluster(*two_storms(range(8, 20)), live=False)
    assert Topic.objects.get(pk=taken_out.pk).parent is None


def test_an_older_archive_of_lone_topics_gains_storylines_on_upgrade(monkeypatch, small_topics):
    with monkeypatch.context() as older:
        older.setattr("clustering.engine.topics.grouper.LEAST_WORDS_COSINE", 2)
        cluster(*two_storms(), live=False)
    assert len(topmost()) == Cluster.objects.live().count() > 40
    WriterState.objects.update(format=3)
    adopt_format()
    cluster_waiting()
    check_each_storm_is_one_storyline()
