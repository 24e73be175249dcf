"""What a new password, or being barred, ends."""

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from organizer.accounts.api_tokens import issue_token
from organizer.accounts.passwords import reset_path
from organizer.alerts.channels import turn_on
from organizer.models import Channel, Profile
from organizer.profiles.updates import create_profile
from tests.organizer.accounts.test_accounts import NEW_PASSWORD, PASSWORD, sign_in

pytestmark = pytest.mark.django_db

SAID = "API tokens and feed addresses no longer work"


class Holder:
    """Someone with a session, a token and a feed."""

    def __init__(self, name, password=PASSWORD):
        self.user, self.browser = User.objects.create_user(name, password=password), Client()
        self.browser.force_login(self.user)
        self.token = issue_token(self.user, "Tests")
        self.feed = turn_on(create_profile(Profile(owner=self.user, name="Port", query="harbour")), "feed")

    def ways_in(self):
        answers = {
            "session": self.browser.get("/"),
            "token": Client().get("/api/v1/profiles", headers={"Authorization": f"Bearer {self.token}"}),
            "feed": Client().get(f"/feeds/{self.feed.secret}.atom"),
        }
        return {way for way, answer in answers.items() if answer.status_code == 200}


def by_link(user, **tools):
    client = Client()
    return client.post(client.get(reset_path(user)).url, NEW_PASSWORD, follow=True).text


def by_own_change(user, **tools):
    client = Client()
    sign_in(client)
    return client.post("/accounts/password/", NEW_PASSWORD | {"old_password": PASSWORD}, follow=True).text


def by_admin(user, admin_client, **tools):
    form = {"password1": "another passphrase", "password2": "another passphrase"}
    return admin_client.post(f"/admin/auth/user/{user.pk}/password/", form, follow=True).text


def by_command(user, monkeypatch, **tools):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "another passphrase")
    return call_command("changepassword", user.username)


@pytest.mark.parametrize("replace", [by_link, by_own_change, by_admin, by_command])
def test_a_new_password_ends_every_other_way_in_and_says_so(replace, admin_client, monkeypatch):
    member, other = Holder("member"), Holder("other")

    assert SAID in replace(member.user, admin_client=admin_client, monkeypatch=monkeypatch)

    assert (member.ways_in(), other.ways_in()) == (set(), {"session", "token", "feed"})
    assert Client().get(f"/feeds/{Channel.objects.get(pk=member.feed.pk).secret}.atom").status_code == 200


def test_a_first_password_keeps_the_tokens():
    member = Holder("member", password=None)

    assert SAID not in by_link(member.user)

    assert member.ways_in() == {"token", "feed"}


def test_a_stronger_hash_of_the_same_password_keeps_the_tokens(settings):
    member = Holder("member")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *settings.PASSWORD_HASHERS]

    sign_in(Client())

    assert User.objects.get().password.startswith("scrypt")
    assert member.ways_in() >= {"token", "feed"}


@pytest.mark.parametrize(
    ("page", "form", "field"),
    [
        ("/people/{}/", {"role": "reader"}, "active"),
        (
            "/admin/auth/user/{}/change/",
            {"username": "member", "date_joined_0": "2025-03-04", "date_joined_1": "09:00"},
            "is_active",
        ),
    ],
)
def test_letting_a_barred_person_back_in_revives_nothing(admin_client, page, form, field):
    member, other = Holder("member"), Holder("other")
    admin_client.post(page.format(other.user.pk), form | {"username": "other", field: "on"})

    admin_client.post(page.format(member.user.pk), form)
    admin_client.post(page.format(member.user.pk), form | {field: "on"})

    assert (member.ways_in(), other.ways_in()) == (set(), {"session", "token", "feed"})
    assert sign_in(Client()) == 302
