from dataclasses import replace
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.changes import changing_clusters
from clustering.engine.tracking.thresholds import BY_BREADTH
from clustering.models import Centroid, Membership
from clustering.tracking.candidates import background
from organizer.models import Example, Profile
from organizer.profiles.sweep import recount_profiles
from organizer.trackers.editing import MOST_AT_ONCE, TrackerError, give_feedback, start_tracker
from scraper.models import Story
from scraper.stories.store import store_imported
from tests.clustering.news import cluster, membership, story
from tests.clustering.tracking.storyline import REPORTS, publish_storyline, report
from tests.organizer.news import merge

NAMES = {headline.rstrip("."): name for name, headline in REPORTS.items()}


@pytest.fixture
def events(db):
    return publish_storyline()


@pytest.fixture
def tracker(reader, events):
    return start_tracker(reader, clusters=[events["inquiry"]], name="Harbour wall")


def marks(response):
    return {
        NAMES.get(row.cluster.headline.rstrip("."), row.cluster.headline): row.state for row in response.context["rows"]
    }


def shown(client, tracker):
    return marks(client.get(tracker.get_absolute_url()))


def judge(client, tracker, verdict, **item):
    address = tracker.get_absolute_url()
    return client.post(f"{address}feedback/?verdict={verdict}", {"next": address, **item}, follow=True)


def let_verdict_arrive():
    cluster(report("verdict"))
    return membership("verdict-0").cluster


def test_a_tracker_finds_its_storyline_before_and_after_the_seed_and_nothing_else(client, reader, events):
    page = client.post("/tracking/start/", {"cluster": events["inquiry"].pk}, follow=True)

    assert marks(page) == dict.fromkeys(events, "kept")
    assert page.context["profile"].name.startswith("Judge Ilse Marrow")
    assert "Karsholm" in page.context["profile"].terms
    assert [listed.name for listed in page.context["sidebar"].trackers] == [page.context["profile"].name]
    assert page.context["sidebar"].profiles == []


def test_a_later_story_waits_in_the_sidebar_until_an_update_marks_it(client, tracker):
    Profile.objects.update(size=4)
    let_verdict_arrive()
    recount_profiles(10)
    assert Profile.objects.get().waiting == 2
    assert "verdict" not in shown(client, tracker)

    client.post(f"{tracker.get_absolute_url()}update/")

    states = shown(client, tracker)
    assert states["verdict"] == "new"
    assert list(states.values()).count("dropped") == 1


def test_a_set_of_clusters_and_stories_follows_them_all(client, reader, events):
    other = membership("other 8-0")
    page = client.post("/tracking/start/", {"cluster": events["crack"].pk, "story": other.story_id}, follow=True)

    assert {events["crack"].pk, events["inquiry"].pk, other.cluster.pk} <= {
        row.cluster.pk for row in page.context["rows"]
    }


def test_a_topic_at_the_start_of_the_archive_takes_later_news_as_its_background(events):
    days, ids = zip(*Centroid.objects.order_by("last_day").values_list("last_day", "pk"), strict=True)

    assert set(background(days[0], 3)) == set(ids[:3])
    assert set(background(days[-1] + 1, 3)) == set(ids[-3:])


def test_a_story_in_the_wrong_cluster_is_followed_by_its_own_words(client, reader, events):
    cluster(*(story("fire", number) for number in range(3)))
    stray, fire = membership("inquiry-0"), membership("fire-0").cluster
    with changing_clusters() as changed:
        Membership.objects.filter(pk=stray.pk).update(cluster=fire)
        changed.update([fire.pk, stray.cluster_id])
    cluster()

    assert {"crack", "contract"} <= set(shown(client, start_tracker(reader, stories=[stray.story])))


def test_examples_whose_centroid_is_being_rebuilt_are_read_from_their_text(client, reader, events):
    Centroid.objects.filter(pk=events["inquiry"].pk).delete()

    assert {"inquiry", "crack"} <= set(shown(client, start_tracker(reader, clusters=[events["inquiry"]])))


def test_a_rejected_cluster_stays_out_as_it_grows_and_at_any_breadth_until_that_is_taken_back(client, tracker, events):
    client.post(f"{tracker.get_absolute_url()}place/", {"pinned": events["regatta"].pk})
    assert "regatta" not in marks(judge(client, tracker, "rejected", cluster=events["regatta"].pk))

    cluster(report("regatta", 1))
    client.post(f"{tracker.get_absolute_url()}matches/", {"breadth": 2})
    client.post(f"{tracker.get_absolute_url()}update/")
    assert "regatta" not in shown(client, tracker)

    assert marks(judge(client, tracker, "unjudged", cluster=events["regatta"].pk))["regatta"] == "kept"


def test_a_rejected_story_stays_out_after_a_merge(client, tracker, events):
    give_feedback(tracker, False, clusters=[events["regatta"]])
    merge(events["regatta"], events["crack"])
    client.post(f"{tracker.get_absolute_url()}update/")

    assert set(shown(client, tracker)) == {"inquiry", "contract"}


def test_a_relevant_story_brings_its_words_and_its_like_at_once(client, tracker):
    cluster(story("dredging", 0), story("dredging", 1, hours=24 * 60))
    first, later = membership("dredging-0"), membership("dredging-1")
    terms_before = set(tracker.terms)

    page = judge(client, tracker, "relevant", story=first.story_id)

    assert {first.cluster.pk, later.cluster.pk} <= {
        row.cluster.pk for row in page.context["rows"] if row.state == "new"
    }
    assert set(page.context["profile"].terms) - terms_before


def test_feedback_keeps_the_marks_of_the_last_update(client, tracker, events):
    let_verdict_arrive()
    client.post(f"{tracker.get_absolute_url()}update/")

    page = judge(client, tracker, "rejected", cluster=events["regatta"].pk)

    assert marks(page) == {"verdict": "new", "crack": "kept", "inquiry": "kept", "contract": "kept"}
    assert tracker.snapshots.count() == 2


def test_rejecting_a_dropped_cluster_removes_its_row(client, tracker, events):
    Profile.objects.update(size=1)
    let_verdict_arrive()
    client.post(f"{tracker.get_absolute_url()}update/")
    before = shown(client, tracker)
    assert before.pop("crack") == "dropped"

    states = marks(judge(client, tracker, "rejected", cluster=events["crack"].pk))

    assert "crack" not in states
    assert list(states.values()).count("dropped") == list(before.values()).count("dropped") > 1


def test_feedback_marks_nothing_when_no_story_has_arrived(client, tracker, events):
    client.post(f"{tracker.get_absolute_url()}edit/", {"name": "Quay", "size": 2})
    first, other = shown(client, tracker), events["regatta"]

    rejected = marks(judge(client, tracker, "rejected", cluster=other.pk))
    taken_back = marks(judge(client, tracker, "unjudged", cluster=other.pk))

    assert rejected.keys() != first.keys() == taken_back.keys()
    assert {*rejected.values(), *taken_back.values()} == {"kept"}


def test_feedback_far_down_a_list_comes_back_to_the_row_above(client, tracker):
    address = f"{tracker.get_absolute_url()}matches/"
    page = client.get(address)
    *_, above, last = (row.cluster.pk for row in page.context["rows"])
    button = BeautifulSoup(page.text, "lxml").select_one(f"#cluster-{last} [formaction*=rejected]")

    response = client.post(button["formaction"], {"next": address, "cluster": last})

    assert response.url == f"{address}#cluster-{above}"


def test_the_last_example_cannot_be_rejected(client, tracker, events):
    page = judge(client, tracker, "rejected", cluster=events["inquiry"].pk)

    assert "no example to follow" in page.text
    assert Example.objects.get().relevant


def test_a_preview_of_another_breadth_lists_the_difference_and_changes_nothing(client, tracker, monkeypatch):
    monkeypatch.setitem(BY_BREADTH, Profile.Breadth.NARROWEST, 100)
    address = f"{tracker.get_absolute_url()}matches/"
    everything = client.get(address)
    assert list(marks(everything)) == ["regatta", "contract", "inquiry", "crack"]
    counts = [count for _, count in everything.context["steps"]]
    assert counts == sorted(counts)

    preview = marks(client.get(address, {"breadth": -2}))
    assert preview == dict.fromkeys(["crack", "contract", "regatta"], "")
    assert Profile.objects.get().breadth == 0

    used = marks(client.post(address, {"breadth": -2}, follow=True))
    assert used == {"inquiry": "kept"}


def test_a_tracker_is_renamed_and_duplicated_like_any_profile(client, tracker, events):
    give_feedback(tracker, False, clusters=[events["regatta"]])
    client.post(f"{tracker.get_absolute_url()}edit/", {"name": "Quay", "query": "ignored"})
    client.post(f"{tracker.get_absolute_url()}duplicate/")

    copy = Profile.objects.get(name="Quay (copy)")
    assert copy.is_tracker
    assert set(shown(client, copy)) == {"crack", "inquiry", "contract"}


def test_a_tracker_whose_examples_were_deleted_says_what_to_do(client, tracker, events):
    Example.objects.all().delete()
    client.post(f"{tracker.get_absolute_url()}update/")
    page = client.post(f"{tracker.get_absolute_url()}update/", follow=True)
    assert "Its examples have been removed" in page.text

    assert "inquiry" in marks(judge(client, tracker, "relevant", cluster=events["crack"].pk))


@pytest.mark.parametrize("title", ["🙂", "the", "2024", "<b>港口</b>"])
def test_a_seed_with_hardly_a_word_still_makes_a_tracker(client, reader, events, title):
    cluster(story("odd", title=title, text=""))
    odd = membership("odd-0")

    page = client.post("/tracking/start/", {"story": odd.story_id}, follow=True)

    assert odd.cluster.pk in [row.cluster.pk for row in page.context["rows"]]
    assert "<b>港口" not in page.text


def test_what_cannot_be_tracked_is_refused_with_the_reason(client, reader, events):
    pending = Story.objects.filter(pk__in=store_imported([story("pending")]))
    with pytest.raises(TrackerError, match="try again"):
        start_tracker(reader, stories=pending)
    with pytest.raises(TrackerError, match=f"at most {MOST_AT_ONCE}"):
        start_tracker(reader, clusters=[events["crack"]] * (MOST_AT_ONCE + 1))
    assert "Choose at least one" in client.post("/tracking/start/", {"cluster": "x"}, follow=True).text
    assert not Profile.objects.exists()

    client.post("/profiles/", {"query": "harbour"})
    with pytest.raises(TrackerError, match="saved query"):
        give_feedback(Profile.objects.get(), True, clusters=[events["crack"]])


def test_examples_are_chosen_from_a_search_or_from_a_cluster(client, reader, events):
    offered = client.get("/tracking/new/", {"find": "regatta"}).context["clusters"]
    assert [each.pk for each in offered] == [events["regatta"].pk]
    assert client.get("/tracking/new/", {"find": "(regatta"}).context["error"]
    page = client.get("/tracking/new/", {"cluster": events["crack"].pk})
    assert page.context["stories"] == [membership("crack-0").story]


def test_nobody_reaches_the_tracker_of_another(admin_client, tracker, events):
    address, form = tracker.get_absolute_url(), {"cluster": events["crack"].pk, "breadth": 2}
    for action in (
        "",
        "matches/",
        "feedback/?verdict=rejected",
        "update/",
        "edit/",
        "duplicate/",
        "delete/",
        "history/",
        "briefing.html",
        "briefing.csv",
    ):
        assert admin_client.get(address + action, form).status_code in (404, 405)
        assert admin_client.post(address + action, form).status_code == 404
    for page in ("/", "/profiles/", "/tracking/new/", f"/clusters/{events['inquiry'].pk}/"):
        assert tracker.name not in admin_client.get(page).text

    assert (Profile.objects.get().breadth, Example.objects.count(), tracker.snapshots.count()) == (0, 1, 1)


def test_queries_do_not_grow_with_the_number_of_matches(client, tracker):
    def count_rows_and_queries():
        with CaptureQueriesContext(connection) as queries:
            rows = client.get(f"{tracker.get_absolute_url()}matches/").context["rows"]
        # The number of searches depends on the topic's words, and has a fixed limit.
        return len(rows), sum("search_" not in query["sql"] for query in queries)

    few_rows, few_queries = count_rows_and_queries()
    crack = report("crack")
    cluster(*(replace(crack, id=f"old {n}", published=crack.published - timedelta(days=30 * n)) for n in range(1, 13)))

    rows, queries = count_rows_and_queries()
    assert rows > few_rows + 6
    assert queries <= few_queries + 3
