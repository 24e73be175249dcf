import pytest
from django.db import connection
from django.urls import reverse

from clustering.models import Cluster
from organizer.models import Folder, Profile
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


@pytest.mark.parametrize("few", [0, 100])
@pytest.mark.parametrize("choice", ["category=sport", "source=Touchline", "language=de"])
def test_filters_keep_only_what_was_asked_for(client, monkeypatch, choice, few):
    monkeypatch.setattr(filters, "FEW", few)
    event("Pokalfinale", language="de", outlet="Touchline")
    Story.objects.update(source=Source.objects.create(url="http://127.0.0.1:9/", category="sport"))
    event("Budget")

    for page in ("/?", "/?period=day&", "/latest/?"):
        assert headlines(client.get(page + choice)) == ["Pokalfinale"]


@pytest.mark.parametrize(
    ("few", "chosen", "index"),
    [
        (100, {"period": "day"}, "last_published"),
        (0, {"period": "day"}, "by_outlets"),
        (100, {"period": "all", "language": "en"}, "by_language"),
        (0, {"period": "all", "language": "en"}, "by_outlets"),
        (0, {"language": "en"}, "by_language"),
    ],
)
def test_a_narrow_filter_is_read_first_and_a_broad_one_follows_the_order(monkeypatch, few, chosen, index):
    monkeypatch.setattr(filters, "FEW", few)
    budget = event("Budget")

    first_page = filters.Filters(**chosen).by_prominence()[:30]

    assert list(first_page) == [budget]
    # PostgreSQL plans by its own statistics.
    assert index in first_page.explain() or connection.vendor != "sqlite"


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


def test_a_muted_source_gives_no_headline_extract_or_snippet(client):
    fire = event("Fire at the docks", text="Two warehouses burned to the ground beside the docks on Monday night.")
    report(fire, "Shocking docks inferno", outlet="Daily Noise", text="Shocking docks, docks, docks.")
    Cluster.objects.update(headline="Shocking docks inferno", extract="Shocking docks.", extract_outlet="Daily Noise")
    assert "Shocking" in client.get("/").text

    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    client.post("/profiles/", {"query": "docks"})
    briefing = reverse("profile_briefing", args=[Profile.objects.get().pk, "md"])
    for url in ("/", f"/clusters/{fire.pk}/", "/search/?q=docks", briefing):
        page = client.get(url).text
        assert "Shocking" not in page, url
        assert "Two warehouses" in page, url
    assert Cluster.objects.get().headline == "Shocking docks inferno"


def test_a_page_that_shows_what_is_muted_offers_to_hide_it_again(client, reader):
    event("Harbour fire")

    assert '<a href="/latest/?period=day">Turn them on again' in client.get("/latest/?period=day&muted=show").text


def test_a_filed_cluster_is_whole_whatever_is_muted(client, reader):
    fire = event("Harbour fire", 2)
    folder = Folder.objects.create(owner=reader, name="Docks")
    client.post(f"{reverse('add_to_folder_now')}?cluster={fire.pk}", {"folder": folder.pk})
    client.get(f"/clusters/{fire.pk}/")
    client.post("/muted/", {"kind": "word", "text": "fire"})

    [row] = client.get(folder.get_absolute_url()).context["rows"]

    assert row.read
    assert sum(row.timeline.counts) == 2


def test_a_row_is_never_stale_or_someone_elses(client, admin_client):
    fire = event("Harbour fire")
    client.get(f"/clusters/{fire.pk}/")
    assert "Mark unread" in client.get("/").text
    assert "Mark unread" not in admin_client.get("/").text

    report(fire, "Fire is out")
    Cluster.objects.update(headline="Harbour blaze")

    row = client.get("/").text.partition('class="rows"')[2].partition("</ol>")[0]
    assert all(part in row for part in ("Harbour blaze", "2 stories", "+1 new", "Mark read"))


@pytest.mark.parametrize(("kind", "text"), [("word", '"!"'), ("outlet", "Nobody's Gazette")])
def test_a_mute_that_could_hide_nothing_is_refused(client, reader, kind, text):
    assert client.post("/muted/", {"kind": kind, "text": text}).context["form"].errors["text"]
    assert not reader.mutes.exists()
