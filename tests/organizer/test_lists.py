import pytest

from clustering.models import Cluster
from organizer.reading import filters
from scraper.models import Source, Story
from tests.organizer.news import event, headlines, report

pytestmark = pytest.mark.usefixtures("reader")


def test_one_topic_never_floods_the_front_page(client):
    flood = [event(f"Election {hours}", 5, hours) for hours in range(70)]
    Cluster.objects.update(topic=flood[0].topic)
    event("Chess", hours_ago=100)

    response = client.get("/")

    assert headlines(response) == ["Election 0", "Election 1", "Chess"]
    assert response.text.count("More in this topic") == 1
    assert headlines(client.get(f"/topics/{flood[0].topic_id}/"))[:3] == ["Election 0", "Election 1", "Election 2"]


def test_latest_goes_by_time_and_a_period_by_coverage(client):
    event("Small today", 1, hours_ago=1)
    event("Big this week", 5, hours_ago=100)
    event("Huge long ago", 9, hours_ago=2000)

    assert headlines(client.get("/latest/")) == ["Small today", "Big this week", "Huge long ago"]
    assert headlines(client.get("/?period=week")) == ["Big this week", "Small today"]
    assert headlines(client.get("/?period=all"))[0] == "Huge long ago"


@pytest.mark.parametrize("few_stories", [1, 100])
@pytest.mark.parametrize("choice", ["category=sport", "source=Touchline", "language=de"])
def test_filters_keep_only_what_was_asked_for(client, monkeypatch, choice, few_stories):
    monkeypatch.setattr(filters, "FEW_STORIES", few_stories)
    event("Pokalfinale", language="de", outlet="Touchline")
    Story.objects.update(source=Source.objects.create(url="http://127.0.0.1:9/", category="sport"))
    event("Budget")

    assert headlines(client.get(f"/?{choice}")) == headlines(client.get(f"/latest/?{choice}")) == ["Pokalfinale"]


def test_a_muted_word_hides_clusters_and_says_how_many(client):
    event("Elections called")
    event("Selection of cheeses", hours_ago=2)
    client.post("/muted/", {"kind": "word", "text": "election"})

    response = client.get("/")

    assert headlines(response) == ["Selection of cheeses"]
    assert "1 cluster on this page is hidden" in response.text
    assert len(headlines(client.get("/?muted=show"))) == 2


def test_a_muted_source_hides_its_stories_and_what_only_it_reported(client, reader):
    event("Gossip", outlet="Daily Noise")
    fire = event("Fire")
    report(fire, "Shocking fire", outlet="Daily Noise")
    client.post("/muted/", {"kind": "outlet", "text": "daily noise"})

    assert headlines(client.get("/")) == ["Fire"]
    page = client.get(f"/clusters/{fire.pk}/").text
    assert "Shocking" not in page
    assert "1 hidden by" in page

    client.post(f"/muted/{reader.mutes.get().pk}/delete/")
    assert len(headlines(client.get("/"))) == 2


@pytest.mark.parametrize(("kind", "text"), [("word", '"!"'), ("outlet", "Nobody's Gazette")])
def test_a_mute_that_could_hide_nothing_is_refused(client, reader, kind, text):
    assert client.post("/muted/", {"kind": kind, "text": text}).context["form"].errors["text"]
    assert not reader.mutes.exists()
