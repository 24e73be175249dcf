"""A form is carried out once, however often it arrives."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from organizer.models import ApiToken, Profile, Submission
from organizer.onboarding.first_run import issue_setup_token
from organizer.profiles.updates import create_profile
from organizer.reading.watermarks import latest_watermark
from organizer.web import submissions
from scraper.models import Source
from tests.organizer.news import event

ACCOUNT = {"username": "newcomer", "password1": "a long passphrase", "password2": "a long passphrase"}
NEW_TOKEN = "/preferences/tokens/new/"


@pytest.fixture
def client(db):
    return Client(enforce_csrf_checks=True)


def filled(client, page, **fields):
    token = BeautifulSoup(client.get(page).text, "lxml").select_one("[name=csrfmiddlewaretoken]")["value"]
    return {"csrfmiddlewaretoken": token} | fields


def twin_of(client):
    """The same browser, to which the next answer does not get through."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = copy.deepcopy(client.cookies)
    return twin


def let_pass(**time):
    Submission.objects.update(expires_at=F("expires_at") - timedelta(**time))


def test_requests_at_once_make_one_profile_and_all_lead_to_it(transactional_db, client, reader):
    form, together = filled(client, "/profiles/", query="harbour"), threading.Barrier(4)

    def send(browser):
        together.wait()
        answer = browser.post("/profiles/", form)
        connection.close()
        return answer["Location"]

    with ThreadPoolExecutor(4) as pool:
        pages = set(pool.map(send, [twin_of(client) for _ in range(4)]))

    assert pages == {Profile.objects.get().get_absolute_url()}


def test_other_fields_another_showing_of_the_page_or_a_later_press_are_new_forms(client, reader):
    form = filled(client, "/profiles/", query="harbour")
    forms = [form, form | {"query": "rail"}, form | {"page_view": "1"}, filled(client, "/profiles/", query="harbour")]
    for each in forms:
        client.post("/profiles/", each)
        client.post("/profiles/", each)
        Submission.objects.update(expires_at=F("expires_at") + timedelta(minutes=1))
    assert Profile.objects.count() == 4

    let_pass(minutes=9)
    client.post("/profiles/", forms[-1])
    assert Profile.objects.count() == 5


@pytest.mark.parametrize(
    ("address", "presses"), [("/profiles/{profile}/place/", ["pinned", "ranked"]), ("/read/", ["read", "unread"])]
)
def test_a_quick_press_after_another_form_is_no_double_click(client, reader, address, presses):
    fire, profile = event("Harbour fire"), create_profile(Profile(owner=reader, name="Port", query="harbour"))
    form, states = filled(client, "/", mark=latest_watermark()), []

    for press in presses * 2:
        client.post(address.format(profile=profile.pk), form | {press: fire.pk})
        (row,) = client.get(profile.get_absolute_url()).context["rows"]
        states.append(row.pinned or row.read)

    assert states == [True, False, True, False]


def test_a_program_that_sends_the_csrf_cookie_as_its_token_can_repeat_itself(client, reader):
    client.get("/profiles/")
    form = {"csrfmiddlewaretoken": client.cookies[settings.CSRF_COOKIE_NAME].value, "query": "harbour"}

    assert client.post("/profiles/", form).url != client.post("/profiles/", form).url


def test_a_reload_days_later_shows_the_same_token_which_is_not_stored(client, reader):
    form = filled(client, NEW_TOKEN, name="Dashboard")
    first = client.post(NEW_TOKEN, form)
    let_pass(days=3)

    again = client.post(NEW_TOKEN, form)

    assert (again.text, again["Cache-Control"]) == (first.text, first["Cache-Control"])
    assert ApiToken.objects.count() == 1
    stored = str(list(Submission.objects.values()))
    assert first.context["token"] not in stored
    assert form["csrfmiddlewaretoken"] not in stored


def test_a_reload_after_signing_out_shows_no_token(client, reader):
    form = filled(client, NEW_TOKEN, name="Dashboard")
    client.post(NEW_TOKEN, form)
    client.post("/accounts/logout/", filled(client, "/"))

    assert client.post(NEW_TOKEN, form).url.startswith("/accounts/login/")


@pytest.mark.parametrize("first_answer_arrives", [True, False])
@pytest.mark.parametrize("way", ["set-up", "registration"])
def test_a_repeat_of_making_an_account_ends_signed_in(client, settings, way, first_answer_arrives):
    settings.ORGANIZER_OPEN_REGISTRATION = True
    page = f"/setup/{issue_setup_token()}/" if way == "set-up" else "/accounts/register/"
    form = filled(client, page, **ACCOUNT, page_view="1")

    (client if first_answer_arrives else twin_of(client)).post(page, form)

    assert client.post(page, form, follow=True).context["user"] == User.objects.get()


def test_another_browser_that_sends_the_same_form_is_not_signed_in(client, settings):
    settings.ORGANIZER_OPEN_REGISTRATION = True
    form = filled(client, "/accounts/register/", **ACCOUNT, page_view="1")
    client.post("/accounts/register/", form)

    answer = Client(enforce_csrf_checks=True).post("/accounts/register/", form)

    assert (answer.status_code, settings.SESSION_COOKIE_NAME in answer.cookies) == (403, False)


def test_an_uploaded_file_is_part_of_the_form(client, admin_user):
    client.force_login(admin_user)
    page = "/admin/scraper/source/import/"
    form = filled(client, page, page_view="1")
    field = BeautifulSoup(client.get(page).text, "lxml").select_one("[type=file]")["name"]

    def upload(name):
        opml = f'<opml><body><outline xmlUrl="http://127.0.0.1:9/{name}"/></body></opml>'
        answer = client.post(page, form | {field: SimpleUploadedFile("sources.opml", opml.encode())}, follow=True)
        return BeautifulSoup(answer.text, "lxml").select_one(".messagelist").text

    assert upload("one") == upload("one")
    upload("two")
    assert Source.objects.count() == 2


def test_a_form_that_was_refused_is_not_remembered(client, reader):
    client.post("/profiles/", filled(client, "/profiles/", query=""))
    client.post("/profiles/", {"csrfmiddlewaretoken": "x" * 64, "query": "harbour"})

    assert not Submission.objects.exists()


def test_a_repeat_of_a_form_that_never_finishes_does_nothing_until_its_lease_lapses(client, reader, monkeypatch):
    form = filled(client, "/profiles/", query="harbour", page_view="1")
    client.post("/profiles/", form)
    Submission.objects.update(answer="")

    with monkeypatch.context() as patch:
        patch.setattr(submissions, "SECONDS_TO_WAIT", 0.1)
        assert "has not finished" in client.post("/profiles/", form).text
    assert Profile.objects.count() == 1

    let_pass(minutes=10)
    assert client.post("/profiles/", form).status_code == 302


@pytest.mark.parametrize("lost", [[], [settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME]])
@pytest.mark.parametrize(
    ("referrer", "back"),
    [
        ("http://testserver/latest/?page=2", "/latest/%3Fpage%3D2"),
        ("", "/"),
        ("http://elsewhere.example/latest/", "/"),
        ("http://testserver//elsewhere.example/", "/"),
    ],
)
def test_a_form_sent_after_a_lapsed_session_leads_to_signing_in_and_back(client, reader, lost, referrer, back):
    form = filled(client, "/")
    Session.objects.all().delete()
    for name in lost:
        del client.cookies[name]

    answer = client.post(reverse("update_profiles"), form, headers={"Referer": referrer}, follow=True)

    assert answer.redirect_chain == [(f"/accounts/login/?next={back}", 302)]
    assert "nothing was changed" in answer.text


@pytest.mark.parametrize(("address", "page"), [("/profiles/3/update/", "/profiles/3/"), ("/accounts/logout/", "/")])
def test_a_browser_that_opens_a_forms_address_gets_the_nearest_page(client, reader, address, page):
    assert client.get(address, headers={"Accept": "text/html"}).url == page
