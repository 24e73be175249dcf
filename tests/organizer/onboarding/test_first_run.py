import pytest
from django.contrib.auth.models import User

from organizer.onboarding.first_run import issue_setup_token
from scraper.models import Source

pytestmark = pytest.mark.django_db

ACCOUNT = {"username": "admin", "password1": "a long passphrase", "password2": "a long passphrase"}


@pytest.fixture
def link():
    return f"/setup/{issue_setup_token()}/"


def test_the_link_creates_an_administrator_once(client, link):
    assert client.post(link, ACCOUNT).url == "/"
    assert client.get("/admin/").status_code == 200

    User.objects.all().delete()
    assert client.post(link, ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_nobody_becomes_administrator_without_the_link(client, link):
    assert client.post("/setup/guess/", ACCOUNT).status_code == 404
    assert not User.objects.exists()
    assert link not in client.get("/", follow=True).text


def test_only_chosen_sources_are_added(client, link):
    offered = client.get(link).context["sources"].offered
    assert not Source.objects.exists()

    client.post(link, ACCOUNT | {"starters": [offered[0].url], "own_url": "http://127.0.0.1:9/feed"})

    assert {(source.url, source.category) for source in Source.objects.all()} == {
        (offered[0].url, offered[0].category),
        ("http://127.0.0.1:9/feed", ""),
    }


def test_a_refused_address_leaves_the_link_usable(client, link):
    response = client.post(link, ACCOUNT | {"own_url": "ftp://127.0.0.1/feed"})

    assert response.context["sources"].errors["own_url"]
    assert not User.objects.exists()
    assert client.post(link, ACCOUNT).url == "/"


def test_readers_cannot_add_sources(client, reader):
    assert client.post("/sources/add/", {"own_url": "http://127.0.0.1:9/feed"}).status_code == 403
