from dataclasses import replace

import pytest

from clustering.models import Centroid, Cluster, Membership
from clustering.tasks import cluster_arrivals
from scraper.models import Arrival, Story
from scraper.stories.store import store_imported
from tests.clustering.news import START, cluster, groups, membership, rare_words, stories, story

pytestmark = pytest.mark.django_db


def test_stories_on_one_event_share_a_cluster():
    cluster(*stories(["fire", "vote"], 3))
    assert groups() == [["fire-0", "fire-1", "fire-2"], ["vote-0", "vote-1", "vote-2"]]
    assert not Arrival.objects.exists()


@pytest.mark.parametrize("at_once", [1, 10])
def test_the_first_stories_of_one_outlet_stay_apart_unless_they_are_one_event(at_once):
    records = [story(f"event {number}", source="Paper") for number in range(10)]
    for start in range(0, 10, at_once):
        cluster(*records[start : start + at_once])
    cluster(story("whale", 0, source="Paper"), story("whale", 1, source="Paper"))
    assert groups() == [*([record.id] for record in records), ["whale-0", "whale-1"]]


def test_the_worker_clusters_what_has_arrived():
    for number in range(2):
        store_imported([story("fire", number)], live=True)
        cluster_arrivals()
    assert groups() == [["fire-0", "fire-1"]]


def test_a_cluster_is_summarised_from_its_stories():
    records = stories(["fire"], 4)
    first_id, *_ = cluster(*records)
    made = Cluster.objects.get()
    central = next(record for record in records if record.title == made.headline)
    assert central.text.startswith(made.extract) and made.extract_outlet == central.source
    assert len(made.terms) == 10 and {word.title() for word in rare_words("fire", 4)} <= set(made.terms)
    assert (made.story_count, made.outlet_count, made.first_report_id) == (4, 4, first_id)
    assert (made.first_published, made.last_published) == (START, records[-1].published)


def test_a_membership_says_why():
    cluster(story("fire", 0), story("fire", 1))
    assert membership("fire-0").score is None
    joined = membership("fire-1")
    assert joined.score > 0.5 and joined.terms
    assert all(word in story("fire", 0).text for word in joined.terms)


def test_more_outlets_and_fresher_news_rank_higher():
    cluster(*stories(["big"], 5), story("small"), *(story("old", number, hours=-96) for number in range(5)))
    ranks = [membership(f"{event}-0").cluster.rank for event in ("big", "small", "old")]
    assert ranks == sorted(ranks, reverse=True)


def test_a_reprint_is_folded_and_adds_no_outlet():
    wire = story("fire")
    original_id, _ = cluster(wire, story("fire", 1))
    cluster(replace(wire, id="copy", source="Paper", title="Blaze", text=f"{wire.text} Reporting by the wire."))
    copy = membership("copy")
    assert copy.reprint_of_id == original_id
    assert (copy.cluster.story_count, copy.cluster.reprint_count, copy.cluster.outlet_count) == (3, 1, 2)


def test_overflow_continues_in_a_linked_cluster_of_the_same_topic(settings):
    settings.ORGANIZER_CLUSTER_CAP = 2
    for record in stories(["fire"], 10):
        cluster(record)
    first, *later = Cluster.objects.live().order_by("pk")
    assert later and max(map(len, groups())) <= 6
    assert all(each.continues_id and each.topic_id == first.topic_id for each in later)


def test_the_same_words_months_later_are_another_event():
    cluster(story("fire", 0))
    cluster(story("fire", 1, hours=24 * 60))
    assert len(groups()) == 2


def test_a_back_dated_story_finds_its_old_cluster():
    cluster(story("fire", 0), story("vote", hours=24 * 90))
    cluster(story("fire", 1), story("vote", 1, hours=24 * 90))
    assert groups() == [["fire-0", "fire-1"], ["vote-0", "vote-1"]]


def test_a_story_moves_when_its_full_text_shows_another_event():
    summary = story("fire", 9, id="late", url="https://example.com/late")
    cluster(*stories(["fire", "vote"], 2), summary)
    before = membership("late")
    cluster(replace(story("vote", 9), id="late", url=summary.url, source=summary.source))
    assert groups() == [["fire-0", "fire-1"], ["late", "vote-0", "vote-1"]]
    assert membership("late").pk == before.pk
    assert membership("fire-0").cluster.story_count == 2


def test_a_lone_summary_joins_its_event_when_the_text_comes_and_its_old_id_redirects():
    full = story("fire", 9, url="https://example.com/late")
    cluster(*stories(["fire"], 2), replace(full, title="Breaking", text="More soon."))
    alone = membership("fire-9").cluster
    cluster(full)
    alone.refresh_from_db()
    assert alone.merged_into == membership("fire-0").cluster == membership("fire-9").cluster
    assert not Centroid.objects.filter(cluster=alone).exists()


def test_a_missing_language_is_identified():
    text = "Le gouvernement a annoncé mardi une réforme des retraites qui sera débattue au printemps."
    cluster(story("loi", title="Une réforme des retraites", text=text, language=""))
    assert Story.objects.get().language == Cluster.objects.get().language == "fr"


@pytest.mark.parametrize("text", ["", "Fire", "🔥🔥🔥", "a" * 200_000, "word " * 1_000_000, "東京" * 60_000], ids=len)
def test_odd_stories_are_clustered(text):
    cluster(story("odd", 0, title="", text=text))
    cluster(story("odd", 1, title=text, text=text))
    assert Membership.objects.filter(main=True).count() == 2
    assert all(0 < len(each.headline) <= 200 for each in Cluster.objects.all())
