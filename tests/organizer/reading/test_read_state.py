import pytest

from clustering.models import Topic
from tests.organizer.news import event, headlines, merge, report
from tests.organizer.pages import follow

pytestmark = pytest.mark.usefixtures("reader")


def states(client, url="/"):
    return {row.cluster.headline: (row.read, row.new_stories) for row in client.get(url).context["rows"]}


def test_a_read_cluster_comes_back_with_its_new_stories_marked(client):
    fire = event("Fire")
    assert states(client) == {"Fire": (False, 0)}
    client.get(f"/clusters/{fire.pk}/")
    assert states(client) == {"Fire": (True, 0)}
    assert headlines(client.get("/?unread=on")) == []

    report(fire, "Fire spreads")

    assert states(client, "/?unread=on") == {"Fire": (False, 1)}
    reports = client.get(f"/clusters/{fire.pk}/").context["detail"].reports
    assert [entry.headline for entry in reports if entry.is_new] == ["Fire spreads"]
    assert states(client) == {"Fire": (True, 0)}


@pytest.mark.parametrize("everything", [True, False])
def test_mark_all_read_spares_later_arrivals(client, everything):
    fire, strike = event("Fire"), event("Strike")
    mark = client.get("/").context["watermark"]
    report(fire, "Fire spreads")
    event("Flood")

    client.post(
        "/read/all/", {"mark": mark} | ({"everything": ""} if everything else {"cluster": [fire.pk, strike.pk]})
    )

    assert states(client) == {"Fire": (False, 1), "Strike": (True, 0), "Flood": (False, 0)}


def test_a_cluster_can_be_marked_unread_after_all_was_read(client):
    fire = event("Fire")
    client.post("/read/all/", {"mark": client.get("/").context["watermark"], "everything": ""})

    response = client.post("/read/", {"unread": fire.pk, "next": "/latest/"})

    assert response.url == f"/latest/#cluster-{fire.pk}"
    assert states(client) == {"Fire": (False, 0)}


def test_a_stale_page_does_not_bring_read_stories_back(client):
    fire = event("Fire")
    stale_mark = client.get("/").context["watermark"]
    report(fire, "Fire spreads")
    client.get(f"/clusters/{fire.pk}/")

    client.post("/read/all/", {"mark": stale_mark, "cluster": [fire.pk]})

    assert states(client) == {"Fire": (True, 0)}


def test_read_state_follows_a_merge(client):
    blaze = event("Blaze", 2)
    client.get(f"/clusters/{blaze.pk}/")
    merge(blaze, event("Fire"))

    assert states(client) == {"Fire": (False, 1)}


def test_a_form_never_redirects_to_another_site(client):
    assert client.post("/read/all/", {"next": "//elsewhere.invalid/"}).url == "/"


@pytest.mark.parametrize("url", ["/?unread=on", "/latest/?unread=on", "/topics/subjects/other/?unread=on"])
def test_reading_while_paging_through_the_unread_skips_nothing(client, url):
    names = {event(f"Event {hours}", hours_ago=hours).headline for hours in range(65)}
    Topic.objects.update(cluster_count=1)
    page, seen = client.get(url), []

    for _ in range(2):
        seen += headlines(page)
        for row in page.context["rows"][:10]:
            client.get(row.url)
        page = follow(client, page, "Next page")

    assert sorted(seen + headlines(page)) == sorted(names)
    assert headlines(follow(client, page, "Previous page")) == seen[20:30] + seen[40:]
