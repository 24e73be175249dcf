"""What raises an alert, as the feed shows it."""

import io
import threading

import feedparser
import pytest
from django.db import connection

from clustering.corrections.stories import split_cluster
from organizer.alerts.channels import turn_on
from organizer.models import Alert, Channel, Mute, Profile
from organizer.profiles import sweep
from organizer.profiles.placements import place_cluster
from organizer.profiles.updates import create_profile, update_profile
from organizer.trackers.editing import start_tracker
from tests.clustering import news
from tests.clustering.corrections.editors import make_editor
from tests.clustering.tracking import storyline
from tests.organizer.alerts.conftest import check
from tests.organizer.news import event, merge, report, split


@pytest.fixture
def read(profile, client):
    url = f"/feeds/{turn_on(profile, 'feed').secret}.atom"

    def entries():
        check()
        feed = feedparser.parse(io.BytesIO(client.get(url).content))
        assert not feed.bozo
        return feed.entries

    return entries


def titles(entries):
    return [entry.title for entry in entries]


def test_a_cluster_is_one_entry_however_many_stories_it_gains(read):
    fire = event("Harbour fire")
    event("Rail strike")
    first = read()
    assert titles(first) == ["Harbour fire", "Harbour dues rise"]
    report(fire, "Harbour fire spreads")
    assert [(entry.id, entry.updated) for entry in read()] == [(entry.id, entry.updated) for entry in first]


@pytest.mark.parametrize("alerted_first", [True, False])
def test_a_merge_repeats_nothing_whichever_cluster_survives(read, alerted_first):
    fire = event("Harbour fire")
    before = [entry.id for entry in read()]
    blaze = event("Harbour blaze")
    if alerted_first:
        assert len(read()) == 3
    merge(fire, blaze)
    report(blaze, "Harbour blaze is out")
    after = read()
    assert [entry.id for entry in after] == before
    assert after[0].link.endswith(f"/clusters/{blaze.pk}/")


def test_alerts_and_marks_leave_each_other_alone(profile, read):
    event("Harbour fire")
    snapshot = profile.snapshots.get()
    assert len(read()) == 2
    assert profile.snapshots.get() == snapshot
    event("Harbour strike")
    update_profile(profile)
    assert profile.snapshots.latest().entries.filter(state="new").count() == 2
    assert titles(read())[0] == "Harbour strike"


def test_muted_and_hidden_clusters_are_left_out_even_afterwards(profile, read):
    Mute.objects.create(user=profile.owner, kind="word", text="regatta")
    Mute.objects.create(user=profile.owner, kind="outlet", text="Gossip")
    event("Harbour regatta")
    event("Harbour scandal", outlet="Gossip")
    place_cluster(profile, event("Harbour tides"), "hidden")
    fire = event("Harbour fire")
    assert titles(read()) == ["Harbour fire", "Harbour dues rise"]
    place_cluster(profile, fire, "hidden")
    Mute.objects.create(user=profile.owner, kind="word", text="dues")
    assert read() == []


def test_an_old_cluster_that_moves_into_a_freed_place_is_not_news(profile):
    fire = event("Harbour fire", outlets=5)
    narrow = create_profile(Profile(owner=profile.owner, name="One", query="harbour", size=1))
    turn_on(narrow, "feed")
    place_cluster(narrow, fire, "hidden")
    event("Rail strike")
    check()
    assert [alert.cluster for alert in narrow.alerts.all()] == [fire]


@pytest.mark.parametrize("by_editor", [True, False])
def test_a_split_announces_nothing_again(read, by_editor):
    fire = event("Harbour fire")
    stray = report(fire, "Harbour fair")
    before = [entry.id for entry in read()]
    if by_editor:
        split_cluster(make_editor("ada"), fire.pk, [stray.pk])
    else:
        split([stray])
    event("Rail strike")
    assert [entry.id for entry in read()] == before


def test_a_new_query_announces_no_stored_cluster_even_when_that_grows(profile, read, client):
    strike = event("Rail strike")
    read()
    client.post(f"{profile.get_absolute_url()}edit/", {"query": "rail"})
    report(strike, "Rail strike goes on")
    event("Rail fares rise")
    assert titles(read()) == ["Rail fares rise", "Harbour dues rise"]


@pytest.mark.parametrize("feed_stays_on", [True, False])
def test_a_webhook_hears_nothing_of_what_arrived_while_it_was_off(profile, feed_stays_on):
    if feed_stays_on:
        turn_on(profile, "feed")
    fire = event("Harbour fire")
    webhook = turn_on(profile, "webhook", url="http://127.0.0.1:9/")
    report(fire, "Harbour fire spreads")
    event("Harbour strike")
    check()
    assert [delivery.subject for delivery in webhook.deliveries.all()] == ["Harbour strike"]


def test_a_check_that_fails_loses_no_alert(read, monkeypatch):
    event("Harbour fire")
    with monkeypatch.context() as patch:
        patch.setattr(sweep, "preview_update", None)
        check()
    event("Rail strike")
    assert titles(read())[0] == "Harbour fire"


def test_a_tracker_raises_alerts_too(reader):
    tracker = start_tracker(reader, clusters=[storyline.publish_storyline()["inquiry"]])
    turn_on(tracker, "feed")
    shown = set(tracker.alerts.all())
    news.cluster(storyline.report("verdict"))
    check()
    assert [alert.cluster for alert in set(tracker.alerts.all()) - shown] == [news.membership("verdict-0").cluster]


def test_workers_that_check_at_once_raise_one_alert_and_one_call(profile, caplog):
    webhook = turn_on(profile, "webhook", url="http://127.0.0.1:9/")
    fire, together = event("Harbour fire"), threading.Barrier(4)

    def work():
        together.wait()
        check()
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert (Alert.objects.filter(cluster=fire).count(), webhook.deliveries.count(), caplog.text) == (1, 1, "")


def test_scraped_text_stays_text(read):
    cluster = event("Harbour <b>fire</b> \x0b& more", outlet="<i>Courier</i>")
    type(cluster).objects.filter(pk=cluster.pk).update(extract="<script>alert(1)</script>")
    entry = read()[0]
    assert (entry.title, entry.title_detail.type) == ("Harbour <b>fire</b>  & more", "text/plain")
    assert "&lt;script&gt;" in entry.summary and "&lt;i&gt;Courier" in entry.summary


def test_the_address_works_without_signing_in_until_it_is_revoked(profile, client, admin_client):
    page = f"/profiles/{profile.pk}/alerts/"
    url = client.post(page, {"kind": "feed"}, follow=True).context["feed_url"]
    off = f"{page}{Channel.objects.get().pk}/off/"
    for address in (page, off, off.replace("off", "test"), off.replace("off", "retry")):
        assert admin_client.post(address).status_code == 404
    client.get(off)
    admin_client.logout()
    etag = admin_client.get(url)["ETag"]
    assert admin_client.get(url, headers={"If-None-Match": etag}).status_code == 304

    client.post(off)
    renewed = client.post(page, {"kind": "feed"}, follow=True).context["feed_url"]
    assert (admin_client.get(url).status_code, admin_client.get(renewed).status_code) == (404, 200)
    type(profile.owner).objects.update(is_active=False)
    assert admin_client.get(renewed).status_code == 404
