"""Mutes apply before a list is cut into pages, and every count agrees with the rows."""

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache

from clustering.models import Cluster, Topic
from organizer.reading.views import paging
from tests.organizer.news import event, headlines, report
from tests.organizer.pages import follow

pytestmark = pytest.mark.usefixtures("reader")


def mute(client, text, kind="word"):
    client.post("/muted/", {"kind": kind, "text": text})


def in_one_topic(clusters, name="Docks"):
    Cluster.objects.filter(pk__in=[cluster.pk for cluster in clusters]).update(topic=clusters[0].topic_id)
    Topic.objects.filter(pk=clusters[0].topic_id).update(cluster_count=len(clusters), name=name)
    return f"/topics/{clusters[0].topic_id}/"


def test_muted_clusters_take_no_place_on_a_page(client):
    names = [f"Port {'regatta' if hours < 35 or hours % 9 == 0 else 'news'} {hours}" for hours in range(75)]
    topic_url = in_one_topic([event(name, hours_ago=hours) for hours, name in enumerate(names)])
    mute(client, "regatta")

    for url in ("/latest/", "/latest/?unread=on", topic_url, "/search/?q=port"):
        first = client.get(url)
        pages = [first, follow(client, first, "Next page")]
        assert [len(headlines(page)) for page in pages] == [30, 5], url
        assert sum(page.context["muted"] for page in pages) == 40, url
        for page in filter(lambda page: page.context["muted"], pages):
            shown = headlines(follow(client, page, "Show them" if page.context["muted"] > 1 else "Show it"))
            assert [name for name in shown if "regatta" not in name] == headlines(page), url
            assert len(shown) == len(headlines(page)) + page.context["muted"], url


def test_a_long_run_of_muted_clusters_is_shown_over_several_pages(client, monkeypatch):
    monkeypatch.setattr(paging, "MOST_ROWS", 2)
    for hours in range(3):
        event(f"Regatta {hours}", hours_ago=hours)
    mute(client, "regatta")

    first = client.get("/latest/?muted=show")

    assert headlines(first) == ["Regatta 0", "Regatta 1"]
    assert headlines(follow(client, first, "Next page")) == ["Regatta 2"]


def test_muted_clusters_do_not_use_up_their_topics_places_on_the_front_page(client):
    in_one_topic([event(name, hours_ago=hours) for hours, name in enumerate(["Regatta", "Regattas", "Fire", "Fair"])])
    mute(client, "regatta")

    assert headlines(client.get("/")) == ["Fire", "Fair"]


def test_a_topic_is_listed_by_its_newest_unmuted_cluster(client):
    in_one_topic([event("Gossip", outlet="Daily Noise"), event("Fire", hours_ago=5), event("Fair", hours_ago=9)])
    in_one_topic([event(name, outlet="Daily Noise") for name in ("Rumour", "Hearsay")])
    mute(client, "Daily Noise", "outlet")

    for url in ("/topics/", "/topics/subjects/other/"):
        page = client.get(url)
        assert (headlines(page), page.context["muted"]) == (["Fire"], 1)


@pytest.mark.parametrize(("muted", "shown"), [("regatta", "Harbour fire"), ("harbour", "Muted topic")])
def test_a_topics_name_has_no_muted_word(client, muted, shown):
    clusters = [event("Harbour regatta", 3), event("Harbour fire", 2), event("Harbour fair")]
    url = in_one_topic(clusters, "Harbour, regattas, dues")
    mute(client, muted)

    assert f">{shown}</h1>" in client.get(url).text
    assert f"Topic: {shown}&nbsp;›" in client.get(f"/clusters/{clusters[2].pk}/").text


def test_the_breaking_count_leaves_out_muted_clusters(client):
    cache.clear()
    event("Regatta capsizes", 4)
    event("Harbour fire", 4)
    mute(client, "regatta")

    page = client.get("/breaking/")

    assert headlines(page) == ["Harbour fire"]
    assert BeautifulSoup(page.text, "html.parser").select_one('a[href="/breaking/"] .count').text == "1"


def test_a_search_neither_quotes_nor_counts_what_is_muted(client):
    fire = event("Warehouses burn")
    report(fire, "Docks, docks", text="The docks fire stopped the regatta.")
    report(fire, "Docks and the regatta", text="The docks are shut.")
    report(fire, "Crews leave", text="All is quiet at the docks.")
    report(event("Fair opens"), "Shocking docks", outlet="Daily Noise")
    event("Regatta at the docks")
    mute(client, "regatta")
    mute(client, "Daily Noise", "outlet")

    page = client.get("/search/?q=docks")

    assert (headlines(page), page.context["muted"]) == (["Warehouses burn"], 2)
    assert "All is quiet at the" in page.text
    assert "regatta" not in page.text.lower()
    assert "2 stories in 1 cluster " in page.text
    assert sum(page.context["attention"].counts) == 2
    assert "5 stories in 3 clusters" in follow(client, page, "Show them").text


def test_a_clusters_topic_link_opens_the_page_that_holds_it(client):
    clusters = [event(f"Event {hours}", hours_ago=hours) for hours in range(65)]
    in_one_topic(clusters)

    page = follow(client, client.get(f"/clusters/{clusters[40].pk}/"), "Topic: Docks\xa0›")

    assert headlines(page)[0] == "Event 30"
    assert page.context["detail"].cluster.headline == "Event 40"
    assert headlines(follow(client, page, "Next page"))[0] == "Event 60"
    assert headlines(follow(client, page, "Previous page"))[0] == "Event 0"
