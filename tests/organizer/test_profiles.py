import pytest

from organizer.models import Profile
from organizer.profiles import updates
from tests.organizer.news import event, headlines, merge, report

pytestmark = pytest.mark.usefixtures("reader")


def save(client, query="harbour", **fields):
    return client.post("/profiles/", {"query": query} | fields).url


def marks(response):
    return [(row.cluster.headline, row.state, row.new_stories) for row in response.context["rows"]]


def update(client, url):
    return client.post(f"{url}update/", follow=True)


def test_a_new_profile_shows_its_top_ten_unmarked(client):
    for outlets in range(1, 13):
        event(f"Harbour event {outlets}", outlets)
    event("Orchard blossoms", 20)

    response = client.get(save(client))

    assert marks(response) == [(f"Harbour event {outlets}", "kept", 0) for outlets in range(12, 2, -1)]
    assert "Top 10 of 12 clusters" in response.text


def test_only_an_update_sets_and_clears_the_marks(client):
    kept = event("Harbour strike", 3)
    event("Harbour fair")
    url = save(client, size=2)
    event("Harbour fire", 9)
    report(kept, "Strike goes on")
    assert marks(client.get(url)) == [("Harbour strike", "kept", 0), ("Harbour fair", "kept", 0)]

    marked = [("Harbour fire", "new", 0), ("Harbour strike", "kept", 1), ("Harbour fair", "dropped", 0)]
    assert marks(update(client, url)) == marked
    report(kept, "Strike ends")
    assert client.get(f"{url}update/").status_code == 405
    assert marks(client.get(url)) == marked

    assert marks(update(client, url)) == [("Harbour fire", "kept", 0), ("Harbour strike", "kept", 1)]


def test_a_dropped_cluster_says_why(client):
    event("Harbour fair", hours_ago=1)
    event("Harbour regatta", hours_ago=100)
    event("Harbour ferry", hours_ago=1)
    url = save(client, size=3)
    for name in ("fire", "strike", "storm"):
        event(f"Harbour {name}", 5)

    response = client.post(f"{url}edit/", {"query": "harbour NOT ferry"}, follow=True)

    assert {row.cluster.headline: row.dropped_because for row in response.context["rows"][3:]} == {
        "Harbour fair": "outranked by other clusters",
        "Harbour regatta": "gone quiet",
        "Harbour ferry": "no longer matching",
    }


def test_a_merge_is_neither_a_drop_nor_a_new_cluster(client):
    absorbed = event("Harbour blaze")
    url = save(client)
    merge(absorbed, event("Harbour fire", 2))

    assert marks(client.get(url)) == [("Harbour fire", "kept", 0)]
    assert marks(update(client, url)) == [("Harbour fire", "kept", 2)]


def test_two_shown_clusters_that_merge_are_shown_once(client):
    absorbed, survivor = event("Harbour blaze"), event("Harbour fire", 2)
    url = save(client)
    merge(absorbed, survivor)

    assert marks(client.get(url)) == marks(update(client, url)) == [("Harbour fire", "kept", 0)]


def test_of_two_updates_at_once_the_slower_leaves_the_marks(client, monkeypatch):
    url = save(client)
    event("Harbour fire")
    slower = updates.preview_update(Profile.objects.get())
    update(client, url)

    monkeypatch.setattr(updates, "preview_update", lambda profile: slower)

    assert marks(update(client, url)) == [("Harbour fire", "new", 0)]
    assert Profile.objects.get().snapshots.count() == 2


def test_freshness_is_the_profiles_choice(client):
    event("Harbour old and big", 9, hours_ago=200)
    event("Harbour new and small", 1)

    assert headlines(client.get(save(client, freshness="strong")))[0] == "Harbour new and small"
    assert headlines(client.get(save(client, freshness="none")))[0] == "Harbour old and big"


def test_renaming_keeps_the_marks(client):
    url = save(client)
    event("Harbour fire")
    update(client, url)
    form = {"query": "harbour", "name": "Docks", "size": 10, "freshness": "balanced"}

    response = client.post(f"{url}edit/", form, follow=True)

    assert response.context["profile"].name == "Docks"
    assert marks(response) == [("Harbour fire", "new", 0)]


def test_a_malformed_query_is_explained_and_not_saved(client):
    response = client.post("/profiles/", {"query": "(harbour"})

    assert "bracket" in response.context["form"].errors["query"][0]
    assert not Profile.objects.exists()


def test_nobody_reaches_anothers_profile(client, admin_client):
    url = save(client, name="Secret interest")

    for action in ("", "update/", "edit/", "delete/"):
        assert admin_client.post(url + action, {"query": "changed"}).status_code == 404
    assert "Secret interest" not in admin_client.get("/profiles/").text
    assert Profile.objects.get().query == "harbour"
