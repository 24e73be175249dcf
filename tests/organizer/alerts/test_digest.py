from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given, strategies

from organizer.accounts.email_addresses import confirm_address
from organizer.accounts.preferences import save_preferences
from organizer.alerts import digest
from organizer.alerts.channels import turn_on
from organizer.alerts.schedule import next_digest_time, queue_due_digests
from organizer.models import Channel, Delivery, Profile
from scraper.models import Story
from tests.mailbox import smtp_server
from tests.organizer.alerts.conftest import check, send
from tests.organizer.news import event, merge, report

ZONES = [ZoneInfo(name) for name in ("Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu")]


@pytest.fixture
def mail(profile, settings):
    profile.owner.email = "reader@example.org"
    profile.owner.save()
    confirm_address(profile.owner)
    with smtp_server(settings) as messages:
        turn_on(profile, "mail")
        yield messages


def next_morning():
    check()
    Channel.objects.update(due_at=timezone.now())
    queue_due_digests(seconds=60)
    queue_due_digests(seconds=60)
    send()


def body(message, kind="plain"):
    return message.get_body([kind]).get_content()


def test_a_digest_gathers_what_is_new_once_and_only_at_its_time(mail):
    fire = event("Harbour fire", outlets=3)
    event("Harbour strike")
    check()
    queue_due_digests(seconds=60)
    send()
    assert mail == []

    next_morning()
    (message,) = mail
    assert (message["To"], message["Subject"]) == ("reader@example.org", "Port: 2 new clusters")
    assert body(message).index("Harbour fire") < body(message).index("Harbour strike")
    assert "dues" not in body(message)
    assert f"/clusters/{fire.pk}/" in body(message, "html")

    report(fire, "Harbour fire is out")
    next_morning()
    assert len(mail) == 1


def test_a_cluster_merged_with_one_of_an_earlier_digest_is_not_sent_again(mail):
    fire = event("Harbour fire")
    next_morning()
    blaze = event("Harbour blaze")
    event("Harbour strike")
    check()
    merge(fire, blaze)
    next_morning()
    assert mail[1]["Subject"] == "Port: 1 new cluster"
    assert "blaze" not in body(mail[1])


def test_a_long_digest_names_the_rest_briefly(mail, monkeypatch):
    monkeypatch.setattr(digest, "CLUSTERS_A_DIGEST", 1)
    event("Harbour fire", outlets=3)
    event("Harbour strike")
    next_morning()
    assert all("Harbour strike" in body(mail[0], kind).partition("Also new")[2] for kind in ("plain", "html"))


def test_typed_and_scraped_text_stays_text(mail):
    Profile.objects.update(name="Hafen ü\r\nBcc: other@example.org")
    event("Harbour <img src=x> & fire")
    next_morning()
    assert mail[0]["Bcc"] is None
    assert mail[0]["Subject"].strip() == "Hafen ü Bcc: other@example.org: 1 new cluster"
    assert "<img" not in body(mail[0], "html")
    assert "Harbour <img src=x> & fire" in body(mail[0])


def test_a_digest_that_the_mail_server_missed_is_shown_and_sent_later(mail, profile, settings, client):
    with smtp_server(settings):
        pass  # Django now points at a server that has stopped.
    event("Harbour fire")
    next_morning()
    assert "could not be reached" in client.get(f"/profiles/{profile.pk}/alerts/").text

    with smtp_server(settings) as later:
        Delivery.objects.update(due_at=timezone.now())
        send()
    assert "Harbour fire" in body(later[0])


def test_the_digest_follows_its_owners_time_zone(mail, profile, client):
    client.post(f"/profiles/{profile.pk}/alerts/", {"kind": "mail", "weekday": 0, "hour": 18})
    save_preferences(profile.owner, time_zone="Asia/Kathmandu")
    event("Harbour fire")
    check()
    queue_due_digests(seconds=60)
    assert f"{Channel.objects.get().due_at.astimezone(ZoneInfo('Asia/Kathmandu')):%a %H:%M}" == "Mon 18:00"
    assert not Delivery.objects.exists()


def test_the_page_says_what_mail_needs(profile, client, settings):
    page = f"/profiles/{profile.pk}/alerts/"
    assert "EMAIL_URL" in client.post(page, {"kind": "mail", "hour": 7}).text
    settings.ORGANIZER_SENDS_MAIL = True
    assert "Add your address" in client.post(page, {"kind": "mail", "hour": 7}).text
    assert not Channel.objects.exists()


def test_the_plain_text_names_the_sources(mail):
    event("Harbour fire", outlet="Courier")
    Story.objects.filter(outlet="Courier").update(url="https://courier.example/fire")
    next_morning()
    assert "[1] Harbour fire — Courier" in body(mail[0])
    assert "https://courier.example/fire" in body(mail[0])


def test_a_mail_program_unsubscribes_with_one_post_and_no_cookie(mail, profile, settings):
    settings.ORGANIZER_BASE_URL = "https://a-rather-long-name-for-a-news-site.example.org"
    turn_on(profile, "feed")
    event("Harbour fire")
    next_morning()
    as_sent = dict(mail[0].raw_items())
    link = as_sent["List-Unsubscribe"].removeprefix("<").removesuffix(">")
    assert as_sent["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert link.startswith("https://a-rather") and link in body(mail[0]) and link in body(mail[0], "html")

    program = Client(enforce_csrf_checks=True)
    assert "Stop the digest" in program.get(link).text
    program.post(f"/unsubscribe/{Channel.objects.get(kind='feed').secret}/")
    assert Channel.objects.count() == 2
    assert [program.post(link, {"List-Unsubscribe": "One-Click"}).status_code for _ in range(2)] == [200, 200]
    assert Channel.objects.get().kind == "feed"


def test_a_digest_does_not_follow_its_owner_to_an_unconfirmed_address(mail, profile):
    profile.owner.email = "someone-else@example.org"
    profile.owner.save()
    event("Harbour fire")
    next_morning()
    assert mail == []
    assert "not confirmed" in Delivery.objects.get().error


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
@pytest.mark.parametrize(
    ("server", "error"),
    [({}, ""), ({"password": "wrong"}, "name and password"), ({"names": ["other.example"]}, "certificate")],
    ids=["right", "wrong password", "wrong certificate"],
)
def test_a_digest_goes_over_tls_after_signing_in(mail, settings, trusted_authority, scheme, server, error):
    event("Harbour fire")
    with smtp_server(settings, scheme, **server) as received:
        next_morning()
    assert len(received) == (0 if error else 1)
    assert error in Delivery.objects.get().error


def test_a_server_that_offers_no_tls_is_sent_nothing(mail, settings):
    settings.MAILERS = {"default": {"OPTIONS": settings.MAILERS["default"]["OPTIONS"] | {"use_tls": True}}}
    event("Harbour fire")
    next_morning()
    assert mail == []
    assert "STARTTLS" in Delivery.objects.get().error


@given(strategies.sampled_from(ZONES), strategies.integers(0, 23), strategies.sampled_from([None, 0, 6]))
def test_a_year_has_one_digest_for_each_day_or_week_whatever_the_clocks_do(zone, hour, weekday):
    times = [next_digest_time(datetime(2025, 1, 1, tzinfo=UTC), zone, hour, weekday)]
    while times[-1].year == 2025 or len(times) == 1:
        times.append(next_digest_time(times[-1], zone, hour, weekday))
    local = [moment.astimezone(zone) for moment in times]
    gaps = {later.date() - earlier.date() for earlier, later in pairwise(local)}
    assert gaps == {timedelta(days=1 if weekday is None else 7)}
    assert sum((moment.hour, moment.minute) != (hour, 0) for moment in local) <= 1
