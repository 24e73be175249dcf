"""The page, briefing, feed, digest and webhook of one profile show its owner the same clusters in the same words."""

import io
import json
from datetime import timedelta

import feedparser
import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from clustering.summaries import refresh_summaries
from organizer.accounts.email_addresses import confirm_address
from organizer.alerts.channels import turn_on
from organizer.alerts.schedule import queue_due_digests
from organizer.models import Channel, Delivery, Profile
from organizer.profiles.updates import create_profile, update_profile
from organizer.trackers.editing import start_tracker
from tests.clustering import news
from tests.clustering.tracking import storyline
from tests.loopback import Site
from tests.mailbox import smtp_server
from tests.organizer.alerts.conftest import check, send
from tests.organizer.news import event, report


class Outputs:
    """Turns on all of a profile's alerts, and reads each output as its reader gets it."""

    def __init__(self, client, site, mailbox):
        self.client, self.site, self.mailbox = client, site, mailbox

    def follow(self, profile):
        self.profile = profile
        self.feed_url = f"/feeds/{turn_on(profile, 'feed').secret}.atom"
        turn_on(profile, "mail")
        turn_on(profile, "webhook", url=self.site.serve("/hook", status=204))

    def read(self):
        """For each output, its headlines and all of its text."""
        Channel.objects.filter(kind="mail").update(due_at=timezone.now())
        queue_due_digests(seconds=60)
        send()
        address = self.profile.get_absolute_url()
        feed = self.client.get(self.feed_url)
        [digest] = self.mailbox
        calls = [json.loads(request.body)["data"]["cluster"] for request in self.site.requests]
        return {
            "page": headlines_and_text(self.client.get(address).text, ".row h2 .open"),
            "briefing": headlines_and_text(self.client.get(f"{address}briefing.html").text, "h2, h3"),
            "feed": ({entry.title for entry in feedparser.parse(io.BytesIO(feed.content)).entries}, feed.text),
            "digest": headlines_and_text(digest.get_body(["html"]).get_content(), "h2, h3"),
            "webhook": ({call["headline"] for call in calls}, json.dumps(calls)),
        }


def headlines_and_text(html, selector):
    page = BeautifulSoup(html, "html.parser")
    # A profile's page ends with the hidden clusters, folded away, so that they can be brought back.
    for folded in page.select("details.aside-note"):
        folded.decompose()
    return {heading.text for heading in page.select(selector)}, page.text


@pytest.fixture
def outputs(transactional_db, client, reader, settings):
    reader.email = "reader@example.org"
    reader.save()
    confirm_address(reader)
    with Site() as site, smtp_server(settings) as mailbox:
        yield Outputs(client, site, mailbox)


def headed_by(outlet, headline, text=""):
    cluster = event(headline, outlet=outlet, text=text, hours_ago=2)
    refresh_summaries([cluster.pk])
    return cluster


def mute(client):
    client.post("/muted/", {"kind": "outlet", "text": "Daily Noise"})
    client.post("/muted/", {"kind": "word", "text": "regatta"})


@pytest.mark.parametrize("muted_before_the_alerts", [True, False])
def test_all_outputs_agree_on_mutes_and_hidden_clusters(outputs, client, reader, muted_before_the_alerts):
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    outputs.follow(profile)
    fire = headed_by("Daily Noise", "Shocking harbour inferno", "A shocking inferno has wiped the harbour off the map.")
    report(
        fire, "Harbour warehouses burn", outlet="Courier", text="Two harbour warehouses burned down on Monday night."
    )
    report(fire, "Harbour fire stops the regatta", outlet="Post")
    # The muted word is only in the muted outlet's headline, which the owner is not shown.
    dues = headed_by("Daily Noise", "Shocking harbour dues hit regatta")
    report(dues, "Harbour dues rise", outlet="Courier")
    # Here the muted word is only in the headline that would take its place.
    boats = headed_by("Daily Noise", "Shocking harbour boats")
    report(boats, "Harbour regatta opens", outlet="Courier")
    headed_by("Daily Noise", "Shocking harbour gossip")
    hidden = headed_by("Courier", "Harbour parking")
    if muted_before_the_alerts:
        mute(client)
    check()
    update_profile(profile)
    mute(client)
    client.post(f"{profile.get_absolute_url()}place/", {"hidden": hidden.pk}, follow=True)

    for name, (headlines, text) in outputs.read().items():
        assert headlines == {"Harbour warehouses burn", "Harbour dues rise"}, name
        assert "Two harbour warehouses burned down on Monday night." in text, name
        for unwanted in ("shocking", "daily noise", "regatta", "parking"):
            assert unwanted not in text.lower(), name
    sent = Delivery.objects.filter(channel__kind="webhook", state="sent")
    assert {delivery.subject for delivery in sent} == {"Harbour warehouses burn", "Harbour dues rise"}
    deliveries = client.get(f"{profile.get_absolute_url()}alerts/").text.lower()
    assert "harbour warehouses burn" in deliveries
    assert not any(unwanted in deliveries for unwanted in ("shocking", "regatta", "parking"))


def test_all_outputs_leave_out_a_cluster_that_was_rejected_after_its_alert(outputs, client, reader):
    others = [news.story(f"other {days}", published=timezone.now() - timedelta(days=days)) for days in range(1, 130, 7)]
    news.cluster(*others, storyline.report("inquiry"))
    seed = news.membership("inquiry-0").cluster
    tracker = start_tracker(reader, clusters=[seed], name="Harbour wall")
    outputs.follow(tracker)
    news.cluster(storyline.report("contract"), storyline.report("regatta"))
    check()
    rejected = news.membership("regatta-0").cluster
    assert tracker.alerts.filter(cluster=rejected).exists()

    client.post(f"{tracker.get_absolute_url()}feedback/?verdict=rejected", {"cluster": rejected.pk}, follow=True)

    for name, (headlines, _) in outputs.read().items():
        # The seed was there before the alerts were, so no digest or webhook announces it.
        assert headlines - {seed.headline} == {storyline.REPORTS["contract"]}, name
