import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clustering.models import Membership, Topic
from organizer.reading.read_state import ReadState, mark_all_read, mark_read, mark_unread, read_states
from organizer.visibility.mutes import Mutes
from tests.clustering.news import rolled_back
from tests.clustering.search.indexed_stories import open_cluster, publish
from tests.organizer.locks import database_locked
from tests.organizer.news import event, headlines, merge, report, summarise
from tests.organizer.pages import follow

pytestmark = pytest.mark.usefixtures("reader")


def states(client, url="/"):
    return {row.cluster.headline: (row.read, row.new_stories) for row in client.get(url).context["rows"]}


def new_labels(response):
    return [entry.headline for entry in response.context["detail"].reports if entry.is_new]


def test_a_read_cluster_comes_back_with_its_new_stories_marked(client):
    fire = event("Fire")
    assert states(client) == {"Fire": (False, 0)}
    client.get(f"/clusters/{fire.pk}/")
    assert states(client) == {"Fire": (True, 0)}
    assert headlines(client.get("/?unread=on")) == []

    report(fire, "Fire spreads")

    assert states(client, "/?unread=on") == {"Fire": (False, 1)}
    assert new_labels(client.get(f"/clusters/{fire.pk}/")) == ["Fire spreads"]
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


def move(stories, cluster):
    """As the engine and editors do, which keeps each membership's id."""
    Membership.objects.filter(story__in=stories).update(cluster=cluster)
    summarise(cluster)


def test_read_state_stays_with_stories_that_are_split_off_or_moved(client):
    strike, fire = event("Strike"), event("Fire")
    unread, read = report(strike, "Talks"), [report(fire, title) for title in ("Smoke", "Ash")]
    client.get(f"/clusters/{fire.pk}/")
    split_off = open_cluster()

    move(read, split_off)
    assert states(client) == {"Strike": (False, 0), "Fire": (True, 0), "Event": (True, 0)}

    move([unread], fire)
    assert states(client) == {"Strike": (False, 0), "Fire": (False, 1), "Event": (True, 0)}
    assert new_labels(client.get(f"/clusters/{fire.pk}/")) == ["Talks"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["arrive", "move", "open", "unread", "all"]), st.integers(0, 2), st.integers(0, 9))
    )
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_story_is_read_exactly_when_the_reader_last_said_so(reader, steps):
    with rolled_back():
        user, clusters, read = User.objects.get(pk=reader.pk), [open_cluster() for _ in range(3)], set()
        for action, place, choice in [("arrive", 0, 0), *steps]:
            cluster, everything = clusters[place], list(Membership.objects.order_by("pk").values_list("pk", flat=True))
            inside = set(cluster.memberships.values_list("pk", flat=True))
            if action == "arrive":
                publish("News", cluster=cluster)
            elif action == "move":
                Membership.objects.filter(pk=everything[choice % len(everything)]).update(cluster=cluster)
            elif action == "open":
                mark_read(user, [cluster.pk], everything[-1])
                read |= inside
            elif action == "unread":
                mark_unread(user, cluster)
                read -= inside
            else:
                through = everything[choice % len(everything)]
                mark_all_read(user, through)
                read |= {pk for pk in everything if pk <= through}

        members = {cluster.pk: set(cluster.memberships.values_list("pk", flat=True)) for cluster in clusters}
        assert read_states(user, members, Mutes()) == {
            pk: ReadState(len(inside & read), len(inside - read)) for pk, inside in members.items() if inside & read
        }


def test_a_muted_story_does_not_bring_a_read_cluster_back(client):
    fire = event("Fire")
    client.get(f"/clusters/{fire.pk}/")
    report(fire, "Shocking fire", outlet="Daily Noise")
    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    assert states(client) == {"Fire": (True, 0)}
    assert states(client, "/?unread=on") == {}
    assert states(client, "/?muted=show") == {"Fire": (False, 1)}


def test_what_was_shown_in_spite_of_mutes_opens_with_its_stories(client):
    event("Gossip", outlet="Daily Noise")
    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})

    opened = follow(client, follow(client, client.get("/"), "Show it"), "Gossip")
    again = follow(client, follow(client, opened, "Gossip"), "Cluster: Gossip\xa0›")

    assert [len(page.context["detail"].reports) for page in (opened, again)] == [1, 1]


def test_mark_unread_on_a_clusters_page_holds_without_script(client):
    fire = event("Fire")
    form = BeautifulSoup(client.get(f"/clusters/{fire.pk}/").text, "html.parser").select_one("#act [name=next]")

    page = client.post("/read/", {"unread": fire.pk, "next": form["value"]}, follow=True)

    assert "Mark read" in page.text
    assert states(client) == {"Fire": (False, 0)}


def test_a_cluster_opens_and_stays_unread_while_the_database_is_locked(transactional_db, client):
    fire = event("Fire")

    with database_locked():
        page = client.get(f"/clusters/{fire.pk}/")

    assert (page.status_code, "Mark read" in page.text) == (200, True)
    assert "Mark unread" in client.get(f"/clusters/{fire.pk}/").text
