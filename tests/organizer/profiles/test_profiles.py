from functools import partial

import pytest

from clustering.search import find
from organizer.models import Profile
from organizer.profiles import comparison, ranking, updates
from organizer.profiles.ranking import find_matches
from organizer.profiles.tasks import count_waiting_changes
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

    monkeypatch.setattr(updates, "preview_update", lambda profile, edited: slower)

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


def test_new_stories_are_marked_inside_a_kept_cluster(client):
    strike = event("Harbour strike")
    url = save(client)
    report(strike, "Talks resume")

    [row] = update(client, url).context["rows"]

    reports = client.get(row.url).context["detail"].reports
    assert [(entry.headline, entry.is_new) for entry in reports] == [("Talks resume", True), ("Harbour strike", False)]


def test_the_sidebar_counts_waiting_changes_without_consuming_them(client):
    strike = event("Harbour strike")
    url = save(client)
    report(strike, "Talks resume")
    event("Harbour fire", 5)

    count_waiting_changes()

    assert '2<span class="unseen"> changes waiting' in client.get("/").text
    response = update(client, url)
    assert marks(response) == [("Harbour fire", "new", 0), ("Harbour strike", "kept", 1)]
    assert "changes waiting" not in response.text


def test_a_pinned_cluster_stays_and_a_hidden_one_goes_unmarked(client):
    fair, strike = event("Harbour fair"), event("Harbour strike", 3)
    url = save(client, size=2)

    client.post(f"{url}place/", {"pinned": fair.pk})
    assert headlines(client.post(f"{url}place/", {"hidden": strike.pk}, follow=True)) == ["Harbour fair"]
    event("Harbour fire", 2)
    event("Harbour storm", 2, hours_ago=5)
    assert marks(update(client, url)) == [("Harbour fair", "kept", 0), ("Harbour fire", "new", 0)]

    response = client.post(f"{url}place/", {"ranked": strike.pk}, follow=True)
    assert marks(response) == [("Harbour fair", "kept", 0), ("Harbour strike", "kept", 0), ("Harbour fire", "new", 0)]
    assert marks(update(client, url)) == [("Harbour fair", "kept", 0), ("Harbour strike", "kept", 0)]


def test_a_cluster_that_is_brought_back_takes_its_place_again_and_waiting_news_waits(client):
    _, strike, _, _ = (event(f"Harbour {name}", 5 - place) for place, name in enumerate(["a", "b", "c", "d"]))
    url = save(client, size=3)
    before = marks(client.get(url))
    client.post(f"{url}place/", {"hidden": strike.pk})
    update(client, url)
    event("Harbour fire", 9)

    response = client.post(f"{url}place/", {"ranked": strike.pk}, follow=True)

    assert marks(response) == before
    assert "Brought back “Harbour b”" in response.text and "Top 3 of 4" in response.text
    assert marks(update(client, url))[0] == ("Harbour fire", "new", 0)


def test_bringing_back_a_cluster_that_does_not_match_says_so(client):
    fair = event("Harbour fair")
    url = save(client)
    client.post(f"{url}place/", {"hidden": fair.pk})
    client.post(f"{url}edit/", {"query": "orchard"})

    assert "It is not listed" in client.post(f"{url}place/", {"ranked": fair.pk}, follow=True).text


def test_a_new_query_marks_nothing_when_no_story_has_arrived(client):
    event("Harbour fair")
    event("Orchard blossoms")

    response = client.post(f"{save(client)}edit/", {"query": "orchard"}, follow=True)

    assert marks(response) == [("Orchard blossoms", "kept", 0)]


def test_a_cluster_that_arrives_during_an_update_is_new_at_the_next(client, monkeypatch):
    url = save(client)
    with monkeypatch.context() as patch:
        patch.setattr(comparison, "find_matches", lambda *given: event("Harbour fire") and find_matches(*given))
        assert marks(update(client, url)) == []
    assert marks(update(client, url)) == [("Harbour fire", "new", 0)]


def test_the_total_counts_matches_that_are_too_old_to_be_ranked(client, monkeypatch):
    monkeypatch.setattr(ranking, "find_clusters", partial(ranking.find_clusters, limit=4))
    monkeypatch.setattr(find, "KEYS_COUNTED_AT_ONCE", 3)
    oldest, *_ = (event(f"Harbour event {number}", hours_ago=20 - number) for number in range(7))
    url = save(client, size=2)
    assert "Top 2 of 7 clusters" in client.get(url).text

    event("Harbour fire", 4)
    assert "of 8 clusters" in update(client, url).text
    client.post(f"{url}place/", {"hidden": oldest.pk})
    assert "of 7 clusters" in update(client, url).text

    monkeypatch.setattr(updates, "MOST_COUNTED", 5)
    monkeypatch.setattr("organizer.models.profiles.MOST_COUNTED", 5)
    assert "of at least 5 clusters" in update(client, url).text


def test_a_hidden_cluster_stays_hidden_after_a_merge(client):
    blaze = event("Harbour blaze")
    url = save(client)
    client.post(f"{url}place/", {"hidden": blaze.pk})
    merge(blaze, event("Harbour fire"))

    assert marks(update(client, url)) == []


def test_past_updates_keep_their_marks(client):
    url = save(client)
    event("Harbour fire")
    past = update(client, url).context["snapshot"]
    update(client, url)

    assert f"{url}history/{past.pk}/" in client.get(f"{url}history/").text
    assert marks(client.get(f"{url}history/{past.pk}/")) == [("Harbour fire", "new", 0)]


def test_update_all_updates_each_profile(client):
    urls = [save(client), save(client, "fire")]
    event("Harbour fire")

    assert client.post("/profiles/update/", follow=True).text.count("1 new, 0 dropped") == 2
    assert [marks(client.get(url)) for url in urls] == [[("Harbour fire", "new", 0)]] * 2


def test_a_duplicate_keeps_the_pins_and_outlives_its_original(client):
    pinned = event("Orchard blossoms")
    url = save(client, size=3)
    client.post(f"{url}place/", {"pinned": pinned.pk})

    client.post(f"{url}duplicate/")
    client.post(f"{url}delete/")

    copy = Profile.objects.get()
    assert (copy.name, copy.size) == ("harbour (copy)", 3)
    assert headlines(client.get(copy.get_absolute_url())) == ["Orchard blossoms"]


def test_a_big_event_that_mentions_the_query_in_passing_trails_an_older_one_about_it(client):
    event("Harbour wall is rebuilt", hours_ago=24 * 4)
    event("Election called", 20, text="Voters go to the polls. " * 40 + "One booth is by the harbour.")

    assert headlines(client.get(save(client))) == ["Harbour wall is rebuilt", "Election called"]


@pytest.mark.parametrize(("name", "afterwards"), [("", "orchard"), ("Docks", "Docks")])
def test_a_profile_without_a_name_of_its_own_follows_its_query(client, name, afterwards):
    edit = f"{save(client, name=name)}edit/"
    form = client.get(edit).context["form"]

    client.post(edit, {"query": "orchard", "name": form["name"].value()})

    assert Profile.objects.get().name == afterwards
