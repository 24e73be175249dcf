import random

import pytest
from django.db import transaction
from django.db.models import Count, Max, Min

from clustering.changes import changing_clusters
from clustering.engine.detection.outcome import Merge, Outcome, Reason
from clustering.engine.topics import grouper
from clustering.models import Cluster, Topic, TopicCentroid, WriterState
from clustering.topics import assignment, memory
from clustering.topics.summaries import refresh_topics
from clustering.writer.clusters import save_clusters
from clustering.writer.memberships import save_memberships
from clustering.writer.memory import Memory
from clustering.writer.reading import Stories
from clustering.writer.run import cluster_waiting
from clustering.writer.steps import Writer
from scraper.models import Story
from scraper.stories.store import store_imported
from tests.clustering.news import cluster, rare_words, story
from tests.clustering.topics.storylines import cluster_of, episode, topic_of

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def plain_scorer(monkeypatch):
    """These tests are of the bookkeeping, and should not change with the fitted weights."""
    monkeypatch.setattr(assignment, "shipped_scorer", lambda _: lambda features: 0.2 + features["body cosine"])


def assert_summaries_are_current():
    live = Cluster.objects.live().values_list("topic")
    counted = live.annotate(Count("pk"), Min("first_published"), Max("last_published"))
    stored = Topic.objects.live().filter(cluster_count__gt=0)
    assert set(stored.values_list("pk", "cluster_count", "first_published", "last_published")) == set(counted)
    assert set(TopicCentroid.objects.values_list("pk", flat=True)) == {topic.pk for topic in stored}


def move(name, topic):
    moved = cluster_of(name)
    with changing_clusters() as changed:
        Topic.objects.filter(pk__in=[moved.topic_id, topic.pk]).update(curated=True)
        Cluster.objects.filter(pk=moved.pk).update(topic=topic, topic_fixed=True)
        refresh_topics([moved.topic_id])
        changed.add(moved.pk)


def engine_merges(absorbed, survivor):
    outcome = Outcome(changed=[survivor.pk], merges=[Merge(absorbed.pk, survivor.pk, Reason(0.9, []))])
    held = Memory()
    held.catch_up(WriterState.objects.get().generation)
    day = survivor.last_published.timestamp() / 86400
    held.focus(True, day, day)
    save_memberships(outcome, Stories([], []), {})
    save_clusters(held, outcome, {}, {})


def test_events_of_one_storyline_share_a_topic_across_months():
    for day in (0, 25, 50, 75):
        cluster(episode("siege", day), episode("trial", day), story(f"other{day}", hours=24 * day))

    siege = topic_of("siege0")
    assert topic_of("siege75") == siege != topic_of("trial75")
    assert (siege.cluster_count, topic_of("other25").cluster_count) == (4, 1)
    assert rare_words("siege", 1)[0].title() in siege.name != cluster_of("siege0").headline
    assert topic_of("other25").name == cluster_of("other25").headline
    assert_summaries_are_current()


def test_a_topic_keeps_its_id_when_more_clusters_come_at_once():
    cluster(episode("siege", 0))
    first = topic_of("siege0")
    cluster(episode("siege", 25), episode("siege", 50), episode("siege", 75))
    assert topic_of("siege75") == first


def test_overflow_continues_in_the_topic_of_the_full_cluster(settings):
    settings.ORGANIZER_CLUSTER_CAP = 2
    for number in range(9):
        cluster(story("flood", number))
    overflow = Cluster.objects.live().filter(continues__isnull=False)
    assert overflow and all(each.topic_id == each.continues.topic_id for each in overflow)
    assert_summaries_are_current()


def test_no_topic_grows_past_three_times_the_cap(monkeypatch):
    monkeypatch.setattr(grouper, "SOFT_CAP", 1)
    for day in range(0, 150, 25):
        cluster(episode("siege", day))
    assert 1 < max(Topic.objects.values_list("cluster_count", flat=True)) <= 3


def test_the_topic_of_a_merged_cluster_leads_to_the_survivors():
    cluster(story("flood"), story("fire"))
    flood, fire = cluster_of("flood"), cluster_of("fire")
    engine_merges(fire, flood)
    assert Topic.objects.get(merged_into__isnull=False).merged_into == topic_of("fire") == topic_of("flood")
    assert_summaries_are_current()


def test_an_editors_move_and_name_stick_while_the_storyline_goes_on():
    cluster(episode("siege", 0), episode("siege", 25), episode("siege", 50))
    siege, own = topic_of("siege0"), Topic.objects.create(name="Mine", renamed=True, curated=True)
    move("siege25", own)
    assert (topic_of("siege0").cluster_count, topic_of("siege25").cluster_count) == (2, 1)

    cluster(episode("siege", 25, 1), episode("siege", 50, 1), episode("siege", 75))
    assert (topic_of("siege0"), topic_of("siege25"), topic_of("siege25").name) == (siege, own, "Mine")
    assert topic_of("siege75") in (siege, own)
    assert_summaries_are_current()


def test_an_editors_topic_attracts_what_follows():
    cluster(episode("siege", 0))
    own = Topic.objects.create(name="Mine", renamed=True, curated=True)
    move("siege0", own)
    cluster(episode("siege", 25))
    assert topic_of("siege25") == own
    assert_summaries_are_current()


def test_an_editors_choice_of_topic_outlasts_a_merge_of_clusters():
    cluster(story("flood"), story("fire"))
    own = Topic.objects.create(name="Mine", renamed=True, curated=True)
    move("fire", own)
    cluster_waiting()
    engine_merges(cluster_of("fire"), cluster_of("flood"))
    assert (topic_of("flood"), cluster_of("flood").topic_fixed) == (own, True)
    assert_summaries_are_current()


def test_topics_go_on_after_a_change_of_format():
    cluster(episode("siege", 0), episode("siege", 25))
    WriterState.objects.update(format=0)
    cluster(episode("siege", 50))
    assert topic_of("siege0").cluster_count == 3
    assert_summaries_are_current()


@pytest.mark.parametrize("seed", range(3))
def test_a_restart_between_batches_changes_no_topic(seed, monkeypatch):
    monkeypatch.setattr(memory, "MOST_CANDIDATES", 4)
    chance = random.Random(seed)
    told = [episode(name, day, number) for name in "abcde" for day in range(0, 250, 50) for number in range(2)]
    told.sort(key=lambda each: each.published.timestamp() / 86400 + chance.uniform(0, 120))
    batches = [told[start : start + 10] for start in range(0, len(told), 10)]

    def run(restart):
        with transaction.atomic():
            writer = Writer()
            for batch in batches:
                store_imported(batch, live=False)
                while writer.step():
                    writer.release_lease()
                    writer = Writer() if restart else writer
            assert_summaries_are_current()
            result = set(Story.objects.values_list("imported_id", "memberships__cluster__topic"))
            transaction.set_rollback(True)
        return result

    steady = run(restart=False)
    assert run(restart=True) == steady
    assert len({topic for _, topic in steady}) < 25
