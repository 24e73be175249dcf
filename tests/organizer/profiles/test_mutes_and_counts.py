"""A profile's page, its counts and the API agree, and nothing leaves a profile unexplained."""

from datetime import timedelta

import pytest
from django.utils import timezone

from clustering.corrections.clusters import merge_clusters
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster
from organizer.alerts.channels import turn_on
from organizer.alerts.watching import check_profiles
from organizer.models import Mute, Profile
from organizer.profiles.sweep import recount_profiles
from organizer.profiles.updates import create_profile, update_profile
from tests.clustering.corrections.editors import make_editor
from tests.organizer.api.conftest import Caller
from tests.organizer.news import event, report, split


@pytest.fixture
def ann(db, client):
    caller = Caller("ann")
    client.force_login(caller.user)
    return caller


def follow(ann, size=2):
    return create_profile(Profile(owner=ann.user, name="Port", query="harbour", size=size))


def marks(client, profile, query=""):
    rows = client.get(profile.get_absolute_url() + query).context["rows"]
    return {row.cluster.pk: (row.state, row.new_stories) for row in rows}


def waiting():
    recount_profiles(seconds=60)
    return Profile.objects.get().waiting


def test_a_muted_cluster_takes_no_place_and_is_in_no_count(client, ann):
    profile = follow(ann)
    Mute.objects.create(user=ann.user, kind="word", text="regatta")
    regatta, fire, fair = event("Harbour regatta", outlets=9), event("Harbour fire"), event("Harbour fair")
    assert waiting() == 2

    update_profile(profile)

    assert marks(client, profile) == {fire.pk: ("new", 0), fair.pk: ("new", 0)}
    assert regatta.pk in marks(client, profile, "?muted=show")
    for page in ("/profiles/", f"/profiles/{profile.pk}/", f"/profiles/{profile.pk}/history/"):
        assert "2 new, 0 dropped" in client.get(page).text
    for route in ("", f"/updates/{profile.snapshots.latest().pk}"):
        assert {each["id"] for each in ann.get(f"profiles/{profile.pk}{route}")["clusters"]} == {fire.pk, fair.pk}


def test_a_muted_story_marks_and_announces_nothing(client, ann):
    fire, fair = event("Harbour fire", outlets=2), event("Harbour fair", hours_ago=900)
    Mute.objects.create(user=ann.user, kind="outlet", text="Gossip")
    profile = follow(ann, size=1)
    turn_on(profile, "feed")
    report(fire, "Harbour fire rumours", outlet="Gossip")
    assert waiting() == 0
    update_profile(profile)
    assert marks(client, profile) == {fire.pk: ("kept", 0)}

    ann.send("put", f"profiles/{profile.pk}/clusters/{fire.pk}", {"place": "hidden"})
    report(fair, "Harbour fair rumours", outlet="Gossip")
    check_profiles(seconds=60)

    assert not profile.alerts.filter(cluster=fair).exists()


def test_a_hidden_cluster_is_not_counted_in_the_list_of_profiles(client, ann):
    profile = follow(ann)
    fire, _ = event("Harbour fire"), event("Harbour fair")
    update_profile(profile)

    client.post(f"/profiles/{profile.pk}/place/", {"hidden": fire.pk})

    assert "1 new, 0 dropped" in client.get("/profiles/").text


def test_the_waiting_count_follows_corrections_and_mutes(client, ann):
    follow(ann)
    editor, fire, blaze = make_editor("ed"), event("Harbour fire"), event("Harbour blaze")
    assert waiting() == 2

    merged = merge_clusters(editor, fire.pk, blaze.pk)
    assert waiting() == 1
    undo_correction(editor, merged.pk)
    assert waiting() == 2
    client.post("/muted/", {"kind": "word", "text": "blaze"})
    assert waiting() == 1


def test_without_news_an_update_clears_the_marks_and_keeps_an_ageing_cluster(client, ann):
    event("Harbour fair", hours_ago=200)
    profile, fire = follow(ann, size=1), event("Harbour fire")
    update_profile(profile)
    Cluster.objects.filter(pk=fire.pk).update(last_published=timezone.now() - timedelta(days=90))

    update_profile(profile)

    assert marks(client, profile) == {fire.pk: ("kept", 0)}


def test_a_cluster_that_stops_matching_is_dropped_even_without_news(client, ann):
    vote = event("Council vote")
    stray = report(vote, "Harbour fire")
    profile = follow(ann)
    stray.delete()

    update_profile(profile)

    assert marks(client, profile) == {vote.pk: ("dropped", 0)}


def test_a_matching_story_that_is_split_off_keeps_its_place_unmarked(client, ann):
    stray = report(event("Council vote"), "Harbour fire")
    profile, fire = follow(ann, size=1), split([stray])

    update_profile(profile)

    assert marks(client, profile) == {fire.pk: ("kept", 0)}
