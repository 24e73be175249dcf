import base64
import hashlib
import hmac
import json
from datetime import timedelta

import pytest
import requests
from django.utils import timezone
from django.utils.http import http_date

from organizer.alerts import deliveries
from organizer.alerts.channels import turn_on
from organizer.alerts.sending import start_senders
from organizer.models import Channel, Delivery
from organizer.profiles.updates import duplicate_profile
from tests.certificates import server_context
from tests.installation import wait_for
from tests.loopback import Site
from tests.organizer.alerts.conftest import check, send
from tests.organizer.news import event, merge, report


def alert_on(*headlines):
    clusters = [event(headline) for headline in headlines]
    check()
    return clusters


def when_due():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    send()


def test_a_new_cluster_is_posted_once_with_a_signature(profile, site):
    webhook = turn_on(profile, "webhook", url=site.serve("/hook", status=204))
    (fire,) = alert_on("Harbour fire")
    send()
    report(fire, "Harbour fire spreads")
    check()
    send()

    (request,) = site.requests
    event = json.loads(request.body)
    assert (event["type"], event["data"]["cluster"]["headline"]) == ("cluster.new", "Harbour fire")
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    expected = hmac.new(base64.b64decode(webhook.secret[6:]), signed, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(expected).decode()}"


def test_a_failure_is_shown_retried_under_one_id_and_at_last_given_up(profile, site, client):
    webhook = turn_on(profile, "webhook", url=site.serve("/hook", status=503))
    page = f"/profiles/{profile.pk}/alerts/"
    alert_on("Harbour fire")
    send()
    send()
    assert len(site.requests) == 1
    assert all(words in client.get(page).text for words in ("answered 503", "failed 1 time", "next attempt"))

    for _ in range(10):
        when_due()
    assert len(site.requests) == 8
    assert "given up" in client.get(page).text

    site.serve("/hook")
    client.post(f"{page}{webhook.pk}/retry/")
    send()
    assert "at attempt 9" in client.get(page).text
    assert not profile.watch.is_failing
    assert len({request.headers["webhook-id"] for request in site.requests}) == 1


def test_a_call_that_a_merge_made_a_repeat_while_it_waited_is_not_sent(profile, site):
    turn_on(profile, "webhook", url=site.serve("/hook"))
    (fire,) = alert_on("Harbour fire")
    send()
    (blaze,) = alert_on("Harbour blaze")
    merge(fire, blaze)
    send()
    assert len(site.requests) == 1
    assert Delivery.objects.latest("pk").state == "skipped"


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_call_to_that_receiver(profile, site, status, as_date):
    until = timezone.now().replace(microsecond=0) + timedelta(days=1)
    asked = {"Retry-After": http_date(until.timestamp()) if as_date else "86400"}
    turn_on(profile, "webhook", url=site.serve("/hook", status=status, headers=asked))
    alert_on("Harbour fire", "Harbour strike")
    send()
    assert all(until <= delivery.due_at < until + timedelta(hours=1) for delivery in Delivery.objects.all())
    alert_on("Harbour fair")
    send()
    assert len(site.requests) == 1

    site.serve("/hook")
    Channel.objects.update(resting_until=timezone.now())
    when_due()
    assert Delivery.objects.filter(state="sent").count() == 3


def test_a_new_receiver_does_not_wait_out_the_old_ones_rest(profile, site):
    turn_on(profile, "webhook", url=site.serve("/old", status=429, headers={"Retry-After": "3600"}))
    alert_on("Harbour fire")
    send()
    turn_on(profile, "webhook", url=site.serve("/new"))
    send()
    assert site.paths == ["/old", "/new"]


def test_a_receiver_that_is_gone_is_not_called_until_its_owner_starts_it_again(profile, site, client):
    page, url = f"/profiles/{profile.pk}/alerts/", site.serve("/hook", status=410)
    turn_on(profile, "webhook", url=url)
    alert_on("Harbour fire", "Harbour strike")
    send()
    alert_on("Harbour fair")
    when_due()
    assert len(site.requests) == 1
    assert "webhook is stopped" in client.get(page).text
    assert profile.watch.is_failing

    site.serve("/hook")
    assert "is stopped" not in client.post(page, {"kind": "webhook", "url": url}, follow=True).text
    alert_on("Harbour regatta")
    send()
    assert [json.loads(call.body)["data"]["cluster"]["headline"] for call in site.requests[1:]] == ["Harbour regatta"]


@pytest.mark.parametrize(("names", "calls"), [((), 1), (["other.example"], 0)], ids=["right", "wrong certificate"])
def test_a_receiver_is_called_over_https_only_with_its_own_certificate(profile, trusted_authority, names, calls):
    with Site(tls=server_context(*names)) as site:
        turn_on(profile, "webhook", url=site.serve("/hook"))
        alert_on("Harbour fire")
        send()
    assert len(site.requests) == calls
    assert ("certificate" in Delivery.objects.get().error) == (not calls)


def test_a_redirect_is_not_followed(profile, site):
    turn_on(profile, "webhook", url=site.redirect("/hook", site.serve("/elsewhere"), 307))
    alert_on("Harbour fire")
    send()
    assert site.paths == ["/hook"]
    assert "redirects" in Delivery.objects.get().error


def test_a_private_address_is_refused_by_default(profile, site, settings):
    settings.ORGANIZER_ALLOW_NETWORKS = []
    turn_on(profile, "webhook", url=site.serve("/hook"))
    alert_on("Harbour fire")
    send()
    assert site.requests == []
    assert "private address" in Delivery.objects.get().error


def test_a_receiver_that_hangs_holds_up_no_other_however_many_profiles_use_it(profile, site):
    with type(site)() as slow:
        for _ in range(14):
            turn_on(duplicate_profile(profile), "webhook", url=slow.hang("/hook"))
        turn_on(profile, "webhook", url=site.serve("/hook"))
        alert_on("Harbour fire", "Harbour strike")
        senders = start_senders()
        wait_for(lambda: len(site.requests) == 2 and len(slow.requests) >= 4)
        assert len(slow.requests) == deliveries.DELIVERIES_AT_ONCE_A_SERVER
    for sender in senders:
        sender.join()


def test_a_leased_call_waits_until_its_dead_senders_lease_lapses(profile, site):
    turn_on(profile, "webhook", url=site.serve("/hook"))
    alert_on("Harbour fire")
    assert deliveries.claim_delivery()
    send()
    assert site.requests == []
    Delivery.objects.update(leased_until=timezone.now())
    send()
    assert len(site.requests) == 1


def test_the_page_checks_the_address_and_sends_a_test(profile, site, client):
    page = f"/profiles/{profile.pk}/alerts/"
    assert "Enter an http" in client.post(page, {"kind": "webhook", "url": "ftp://127.0.0.1/"}).text
    assert not Channel.objects.exists()
    client.post(page, {"kind": "webhook", "url": f" {site.serve('/hook')} "})
    test = f"{page}{Channel.objects.get().pk}/test/"
    client.post(test)
    assert "a moment ago" in client.post(test, follow=True).text
    send()
    assert [json.loads(request.body)["type"] for request in site.requests] == ["test"]


def test_a_running_server_calls_the_webhook_for_a_posted_story(installation, site):
    token = installation.run("create_token", "ann", "--create-user", "--role", "editor").stdout.strip()
    root, session = f"{installation.serve().origin}/api/v1", requests.Session()
    session.headers["Authorization"] = f"Bearer {token}"
    profile_id = session.post(f"{root}/profiles", json={"query": "harbour"}).json()["id"]
    session.put(f"{root}/profiles/{profile_id}/alerts/webhook", json={"url": site.serve("/hook")})
    (story,) = session.post(f"{root}/stories?wait=50", json=[{"title": "Fire in the harbour"}]).json()["stories"]

    cluster = json.loads(wait_for(lambda: site.requests)[0].body)["data"]["cluster"]
    assert cluster["url"] == root.replace("api/v1", f"clusters/{story['cluster']}/")
