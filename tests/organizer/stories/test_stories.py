from datetime import UTC, datetime

import pytest

from scraper.models import Story
from tests.organizer.news import event, report

pytestmark = pytest.mark.django_db


@pytest.fixture
def story():
    return report(event("Fire"), "Fire spreads", text="The opening.\n\n" + "More words. " * 50 + "The ending.")


def test_a_story_is_readable_and_links_to_its_original_and_cluster(client, reader, story):
    Story.objects.update(url="https://news.example/fire")

    page = client.get(f"/stories/{story.pk}/").text

    assert "<p>The opening.</p>" in page
    assert 'href="https://news.example/fire"' in page
    assert f'href="/clusters/{story.memberships.get().cluster_id}/"' in page


def test_only_web_addresses_become_links(client, reader, story):
    Story.objects.update(url="javascript:alert(1)")

    for url in (f"/stories/{story.pk}/", f"/clusters/{story.memberships.get().cluster_id}/"):
        assert "javascript:" not in client.get(url).text


def test_visitors_get_only_the_opening(client, settings, story):
    settings.ORGANIZER_PUBLIC = True

    page = client.get(f"/stories/{story.pk}/").text

    assert "The opening." in page
    assert "The ending." not in page


def test_stars_are_set_and_cleared(client, reader, story):
    for _ in range(2):
        client.post("/starred/change/", {"star": story.pk})
    assert [star.story for star in client.get("/starred/").context["stars"]] == [story]

    client.post("/starred/change/", {"unstar": story.pk})
    assert "No starred stories" in client.get("/starred/").text


def test_times_are_in_the_browsers_zone_until_one_is_chosen(client, reader, story):
    Story.objects.update(published=datetime(2025, 3, 4, 23, 0, tzinfo=UTC))
    client.cookies["time_zone"] = "Asia%2FTokyo"
    assert "5 March 2025, 08:00" in client.get(f"/stories/{story.pk}/").text

    client.post("/preferences/", {"time_zone": "America/New_York", "theme": "dark"})

    page = client.get(f"/stories/{story.pk}/").text
    assert "4 March 2025, 18:00" in page
    assert 'data-theme="dark"' in page


def test_an_untitled_story_is_headed_by_its_first_sentence(client, reader):
    opening = "Two warehouses burned to the ground beside the docks on Monday night."
    story = report(event("Harbour fire"), "", text=f"{opening} Nobody was hurt.")

    assert client.get(f"/stories/{story.pk}/").context["headline"] == opening


def test_a_story_says_why_it_has_no_more_text(client, admin_client, settings):
    settings.ORGANIZER_PUBLIC = True
    fire = event("Harbour fire")
    bare, long = report(fire, "Fire spreads", text=""), report(fire, "Fire is out", text="Crews left. " * 50)

    assert "Only its headline" in admin_client.get(f"/stories/{bare.pk}/").text
    assert "only the opening" in client.get(f"/stories/{long.pk}/").text
    assert "only the opening" not in admin_client.get(f"/stories/{long.pk}/").text
