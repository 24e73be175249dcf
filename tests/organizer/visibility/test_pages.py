"""Pages that name a cluster in passing word it as the lists do."""

import pytest
from django.urls import reverse

from clustering.models import Cluster, Link
from clustering.summaries import refresh_summaries
from organizer.folders.filing import file_items
from organizer.models import Folder, Profile
from organizer.profiles.updates import create_profile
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
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    story = fire.memberships.get(story__outlet="Courier").story

    pages = [
        client.get(reverse("story", args=[story.pk])),
        client.get(folder.get_absolute_url()),
        client.get(item.get_absolute_url()),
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
