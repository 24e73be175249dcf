import pytest
from django.core.cache import cache

from clustering.corrections.topics import create_topic
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, Link, Topic
from clustering.topics.summaries import summarise_topics
from tests.clustering.corrections.editors import make_editor
from tests.organizer.news import event, headlines

pytestmark = pytest.mark.usefixtures("reader")


@pytest.fixture
def strike(db):
    cache.clear()
    vote, stop, lone = event("Vote", hours_ago=60), event("Stop", outlets=3), event("Chess", language="fr")
    Cluster.objects.filter(pk=stop.pk).update(topic=vote.topic)
    Topic.objects.filter(pk=vote.topic_id).update(name="<b>Strike</b>", renamed=True, subject="protest")
    Topic.objects.filter(pk=lone.topic_id).update(subject="sport")
    summarise_topics(Topic.objects.values_list("pk", flat=True))
    return Topic.objects.get(pk=vote.topic_id)


def test_running_topics_are_listed_once_each_and_filtered(client, strike):
    page = client.get("/topics/")
    assert headlines(page) == ["Stop"]
    assert "&lt;b&gt;Strike" in page.text and "2 clusters since" in page.text
    assert headlines(client.get("/topics/?language=fr")) == []


def test_a_lone_cluster_is_reached_through_its_subject(client, strike):
    listed = client.get("/topics/").text
    assert "/topics/subjects/sport/" in listed and "/topics/subjects/health/" not in listed
    assert headlines(client.get("/topics/subjects/sport/")) == ["Chess"]
    assert "Subject: Sport" in client.get(f"/clusters/{Cluster.objects.get(headline='Chess').pk}/").text
    assert client.get("/topics/subjects/unknown/").status_code == 404


def test_a_topic_is_read_from_either_end(client, strike):
    assert headlines(client.get(f"/topics/{strike.pk}/")) == ["Stop", "Vote"]
    assert headlines(client.get(f"/topics/{strike.pk}/?order=oldest")) == ["Vote", "Stop"]


def test_a_merged_topics_address_redirects(client, strike):
    old = Topic.objects.create(name="Old", merged_into=strike)
    assert client.get(f"/topics/{old.pk}/").url == f"/topics/{strike.pk}/"


def test_breaking_news_is_listed_and_counted_in_the_sidebar(client, strike):
    page = client.get("/breaking/")
    assert headlines(page) == ["Stop"] and "+3 outlets in 3 hours" in page.text
    assert '<span>Breaking</span><b class="count">1</b>' in client.get("/latest/").text


def test_a_clusters_page_shows_its_links_as_text(client, strike):
    vote, stop = strike.clusters.order_by("first_published")
    Link.objects.create(origin=stop, target=vote, kind=Link.Kind.CAUSE, note="<i>Ballot</i>")
    page = client.get(f"/clusters/{stop.pk}/").text
    assert "Cause" in page and "&lt;i&gt;Ballot" in page and f'href="/clusters/{vote.pk}/"' in page


@pytest.mark.parametrize("path", ["/topics/", "/topics/subjects/sport/", "/breaking/"])
def test_an_empty_archive_says_so(client, path):
    cache.clear()
    assert 'class="empty"' in client.get(path).text


def test_links_to_subjects_keep_the_filters_and_add_nothing(client, strike):
    assert '<a href="/topics/" aria-current' in client.get("/topics/").text
    assert '<a href="/topics/?period=week" aria-current' in client.get("/topics/?period=week&page=1").text


def test_an_empty_topic_has_no_page_once_its_creation_is_undone(client, reader):
    editor = make_editor("ada")
    created = create_topic(editor, "A bad week")
    assert client.get(f"/topics/{created.topic_id}/").status_code == 200
    undo_correction(editor, created.pk)
    assert client.get(f"/topics/{created.topic_id}/").status_code == 404
