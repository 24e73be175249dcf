"""Pages that name a cluster in passing word it as the lists do."""

import pytest
from django.urls import reverse

from clustering.models import Cluster, Link, Membership, Topic
from clustering.summaries import refresh_summaries
from organizer.folders.filing import file_items
from organizer.models import Folder, Profile
from organizer.profiles.updates import create_profile
from scraper.models import Story
from scraper.stories.removal import delete_stories
from tests.clustering.search.indexed_stories import join
from tests.organizer.news import event, headlines, report

pytestmark = pytest.mark.usefixtures("reader")


@pytest.fixture
def fire(client, reader):
    cluster = event("Shocking harbour inferno", outlet="Daily Noise", hours_ago=2)
    refresh_summaries([cluster.pk])
    report(cluster, "Harbour warehouses burn", outlet="Courier")
    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})
    return cluster


def test_links_take_another_outlets_headline_and_leave_out_muted_clusters(client, fire):
    inquiry, gossip = event("Inquiry opens"), event("Shocking gossip", outlet="Daily Noise")
    Link.objects.bulk_create(Link(origin=inquiry, target=other, kind="cause") for other in (fire, gossip))

    page = client.get(f"/clusters/{inquiry.pk}/").text

    assert "Harbour warehouses burn" in page
    assert "Shocking" not in page
    assert "Shocking gossip" in client.get(f"/clusters/{inquiry.pk}/?muted=show").text


def test_no_page_names_a_cluster_by_a_muted_outlets_headline(client, reader, fire):
    folder = Folder.objects.create(owner=reader, name="Docks")
    [item] = file_items(folder, clusters=[fire])
    folder.items.update(title="Shocking harbour inferno", outlet="Daily Noise")
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    story = fire.memberships.get(story__outlet="Courier").story

    pages = [
        client.get(reverse("story", args=[story.pk])),
        client.get(folder.get_absolute_url()),
        client.get(item.get_absolute_url()),
        client.post(reverse("arrange_folders", args=[folder.pk]), {"action": "remove", "items": item.pk}),
        client.get(reverse("add_to_folder"), {"cluster": fire.pk}),
        client.get(reverse("new_tracker")),
        client.post(reverse("place_cluster", args=[profile.pk]), {"hidden": fire.pk}, follow=True),
    ]

    for page in pages:
        assert "Harbour warehouses burn" in page.text, page.request["PATH_INFO"]
        assert "Shocking" not in page.text, page.request["PATH_INFO"]


def test_an_editors_headline_stays_while_the_extract_changes(client, fire):
    Cluster.objects.update(headline="Fire at the docks", renamed=True)

    [row] = client.get("/").context["rows"]

    assert (row.cluster.headline, row.cluster.extract_outlet) == ("Fire at the docks", "Courier")


def test_a_pinned_cluster_that_only_a_muted_outlet_reported_shows_no_extract(client, reader):
    gossip = event(
        "Harbour gossip", outlet="Daily Noise", text="The harbour master was seen at a party on Monday night."
    )
    refresh_summaries([gossip.pk])
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    client.post(reverse("place_cluster", args=[profile.pk]), {"pinned": gossip.pk})
    assert "seen at a party" in client.get(profile.get_absolute_url()).text

    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    page = client.get(profile.get_absolute_url())
    assert headlines(page) == ["Harbour gossip"]
    assert "seen at a party" not in page.text


def test_a_copy_filed_before_the_mute_is_not_shown_while_it_lasts(client, reader):
    fire = event("Shocking fire", outlet="Daily Noise", text="A shocking fire has wiped the whole harbour off the map.")
    refresh_summaries([fire.pk])
    report(fire, "Harbour warehouses burn", outlet="Courier")
    folder = Folder.objects.create(owner=reader, name="Docks")
    [item] = file_items(folder, clusters=[fire])

    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    for url in (folder.get_absolute_url(), item.get_absolute_url(), f"{reverse('new_tracker')}?cluster={fire.pk}"):
        assert "shocking" not in client.get(url).text.lower(), url


def test_filing_what_only_a_muted_outlet_reported_keeps_its_extract(client, reader):
    text = "The harbour master was seen at a party on Monday night."
    gossip = event("Harbour gossip", outlet="Daily Noise", text=text)
    refresh_summaries([gossip.pk])
    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    [item] = file_items(Folder.objects.create(owner=reader, name="Docks"), clusters=[gossip])

    assert (item.extract, item.outlet) == (text, "Daily Noise")


def test_a_story_from_another_cluster_heads_one_that_has_no_other_unmuted_story(client, fire):
    gossip = event("Shocking gossip", outlet="Daily Noise")
    join(gossip, event("Strike and gossip", outlet="Post").memberships.get().story, main=False)
    join(fire, event("Strike and fire", outlet="Post", hours_ago=9).memberships.get().story, main=False)

    shown = {row.cluster.pk: row.cluster.headline for row in client.get("/latest/").context["rows"]}

    assert (shown[gossip.pk], shown[fire.pk]) == ("Strike and gossip", "Harbour warehouses burn")


@pytest.mark.parametrize(
    ("name", "renamed", "shown"),
    [
        ("Shocking harbour inferno", False, "Harbour warehouses burn"),
        ("Shocking gossip", False, "mayor, party"),
        ("harbour inferno", False, "harbour inferno"),
        ("Shocking gossip", True, "Shocking gossip"),
    ],
)
def test_a_topic_is_not_named_by_a_muted_outlets_headline(client, fire, name, renamed, shown):
    gossip = event("Shocking gossip", outlet="Daily Noise", hours_ago=5)
    Cluster.objects.filter(pk=gossip.pk).update(topic=fire.topic, terms=["mayor", "party"])
    Topic.objects.filter(pk=fire.topic_id).update(name=name, renamed=renamed, cluster_count=2)

    assert f"{shown}&nbsp;›" in client.get("/topics/").text
    assert f"Topic: {shown}&nbsp;›" in client.get(f"/clusters/{fire.pk}/").text
    assert f">{shown}</h1>" in client.get(f"/topics/{fire.topic_id}/").text


@pytest.mark.parametrize("deleted", [False, True])
def test_a_folders_timeline_and_briefing_leave_out_muted_stories_unless_they_were_filed(client, reader, fire, deleted):
    report(fire, "Fire stops the regatta", outlet="Post")
    chosen = report(event("Fair"), "Noise at the fair", outlet="Daily Noise")
    folder = Folder.objects.create(owner=reader, name="Docks")
    file_items(folder, clusters=[fire], stories=[chosen])
    client.post("/muted/", {"kind": "word", "text": "regatta"})
    if deleted:
        delete_stories(Story.objects.all())
    address = folder.get_absolute_url()

    for name in ("timeline/", "briefing.md", "briefing.csv"):
        text = client.get(address + name).text
        assert "Harbour warehouses burn" in text and "Noise at the fair" in text, name
        assert "Shocking" not in text and "regatta" not in text, name
    page = client.get(f"{address}timeline/")
    assert (page.context["story_count"], page.context["muted"], sum(page.context["timeline"].counts)) == (2, 2, 2)
    assert "regatta" in client.get(f"{address}timeline/?muted=show").text


def test_one_reprint_stands_in_for_a_muted_story_on_a_folders_timeline(client, reader, fire):
    copies = [report(fire, "Inferno at the docks", outlet=outlet) for outlet in ("Post", "Ledger")]
    Membership.objects.filter(story__in=copies).update(reprint_of=fire.first_report_id)
    folder = Folder.objects.create(owner=reader, name="Docks")
    file_items(folder, clusters=[fire])

    entries = client.get(f"{folder.get_absolute_url()}timeline/").context["entries"]

    assert {entry.outlet for entry in entries} == {"Courier", "Post"}


def test_terms_and_reasons_have_no_muted_word(client):
    fire, inquiry = event("Harbour fire", 2), event("Inquiry opens")
    Cluster.objects.update(terms=["warehouse", "regattas"])
    Membership.objects.update(score=0.5, terms=["warehouse", "regattas"])
    Link.objects.create(origin=fire, target=inquiry, kind="effect", note="Both stopped the regatta.")
    client.post("/muted/", {"kind": "word", "text": "regatta"})

    for url in ("/latest/", f"/clusters/{fire.pk}/", f"/stories/{fire.first_report_id}/"):
        text = client.get(url).text
        assert "warehouse" in text and "regatta" not in text, url
