from ipaddress import ip_network

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from organizer.accounts.roles import role_of
from organizer.models import Invitation, Profile
from tests.organizer.news import event, report

pytestmark = pytest.mark.django_db

PASSWORD = "a long passphrase"
NEW_ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
NEW_PASSWORD = {"new_password1": "another passphrase", "new_password2": "another passphrase"}


@pytest.fixture
def member():
    return User.objects.create_user("member", "member@example.com", PASSWORD)


def sign_in(client, password=PASSWORD, **request):
    return client.post("/accounts/login/", {"username": "member", "password": password}, **request).status_code


def guess_until_paused(**request):
    assert [sign_in(Client(), "wrong", **request) for _ in range(10)] == [200] * 9 + [429]


@pytest.mark.parametrize("role", ["reader", "editor", "administrator"])
def test_an_invitation_makes_one_account_with_its_role(client, admin_client, role):
    link = admin_client.post("/people/", {"role": role}).context["link"]
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))

    assert client.post(link, NEW_ACCOUNT).url == "/"

    assert role_of(User.objects.get(username="newcomer")) == role
    assert client.get("/people/").status_code == (200 if role == "administrator" else 403)
    assert Client().post(link, NEW_ACCOUNT | {"username": "second"}).status_code == 404


def test_expired_and_withdrawn_invitations_do_not_work(client, admin_client):
    withdrawn = admin_client.post("/people/", {"role": "reader"}).context["link"]
    admin_client.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
    expired = admin_client.post("/people/", {"role": "reader"}).context["link"]
    Invitation.objects.update(expires_at=timezone.now())

    assert [client.post(link, NEW_ACCOUNT).status_code for link in (withdrawn, expired)] == [404, 404]


def test_registration_is_closed_until_it_is_opened(client, settings):
    assert client.post("/accounts/register/", NEW_ACCOUNT).status_code == 404
    settings.ORGANIZER_OPEN_REGISTRATION = True

    client.post("/accounts/register/", NEW_ACCOUNT | {"is_superuser": "on"})

    assert role_of(User.objects.get()) == "reader"


def test_the_last_administrator_stays(admin_client, admin_user):
    demoted = admin_client.post(f"/people/{admin_user.pk}/", {"role": "reader", "active": "on"})
    deleted = admin_client.post("/accounts/delete/", {"password": "password"})

    assert "only administrator" in demoted.text
    assert "only administrator" in deleted.text
    assert User.objects.get().is_superuser


def test_the_admin_site_cannot_remove_the_last_administrator_or_the_editor_role(admin_client, admin_user):
    users = "/admin/auth/user/"
    unticked = {"username": "renamed", "date_joined_0": "2025-03-04", "date_joined_1": "09:00"}

    admin_client.post(f"{users}{admin_user.pk}/change/", unticked)
    admin_client.post(f"{users}{admin_user.pk}/delete/", {"post": "yes"})
    admin_client.post(users, {"action": "delete_selected", "_selected_action": admin_user.pk, "post": "yes"})

    assert User.objects.get(is_superuser=True, is_staff=True, is_active=True).username == "renamed"
    assert admin_client.get("/admin/auth/group/").status_code == 404


def test_changing_a_password_signs_out_other_browsers(client, member):
    other = Client()
    assert sign_in(client) == sign_in(other) == 302

    client.post("/accounts/password/", NEW_PASSWORD | {"old_password": PASSWORD})

    assert (client.get("/").status_code, other.get("/").status_code) == (200, 302)


def test_an_administrator_makes_a_password_link_when_there_is_no_mail(client, admin_client, member):
    assert "sends no mail" in client.get("/accounts/forgotten/").text
    link = admin_client.post(f"/people/{member.pk}/", {"reset": ""}).context["link"]

    client.post(client.get(link).url, NEW_PASSWORD)

    assert sign_in(Client(), "another passphrase") == 302


def test_guessing_pauses_one_name_but_not_its_owners_browser_or_other_people(client, member, admin_user):
    sign_in(client)

    guess_until_paused()

    assert sign_in(Client()) == 429
    assert Client().post("/admin/login/", {"username": "member", "password": PASSWORD}).status_code == 429
    assert sign_in(client) == 302
    assert Client().post("/accounts/login/", {"username": "admin", "password": "password"}).status_code == 302


def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(member, settings):
    settings.ORGANIZER_TRUSTED_PROXIES = [ip_network("127.0.0.1")]

    guess_until_paused(HTTP_X_FORWARDED_FOR="192.0.2.1")

    assert sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.2, 192.0.2.1") == 429
    assert sign_in(Client(), REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR="192.0.2.2") == 429
    assert sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.2") == 302


def test_a_proxys_header_signs_in_only_when_asked_for_and_from_that_proxy(client, settings):
    settings.ORGANIZER_TRUSTED_PROXIES = [ip_network("127.0.0.1")]
    vouched = {"Remote-User": "visitor"}
    assert client.get("/", headers=vouched).status_code == 302

    settings.ORGANIZER_AUTH_HEADER = "Remote-User"
    assert client.get("/", headers=vouched, REMOTE_ADDR="192.0.2.1").status_code == 302
    assert client.get("/", headers={"Remote-User": "x" * 151}).status_code == 400
    assert client.get("/", headers=vouched).status_code == 200
    assert role_of(User.objects.get(username="visitor")) == "reader"
    assert client.get("/").status_code == 302


def test_someone_whom_a_proxy_signs_in_is_offered_no_password_or_sign_out(settings, db):
    settings.ORGANIZER_TRUSTED_PROXIES, settings.ORGANIZER_AUTH_HEADER = [ip_network("127.0.0.1")], "Remote-User"
    client = Client(headers={"Remote-User": "visitor"})

    page = client.get("/accounts/password/", follow=True).text

    assert "You have no password here" in page
    assert "Change password" not in page
    assert "Sign out" not in page


def test_a_proxys_sign_in_is_refused_together_with_open_registration(installation):
    both = {"ORGANIZER_AUTH_HEADER": "Remote-User", "ORGANIZER_OPEN_REGISTRATION": "true"}

    result = installation.run("check", ORGANIZER_TRUSTED_PROXIES="127.0.0.1", **both)

    assert result.returncode != 0
    assert "cannot both be set" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_superuser_is_a_whole_administrator(client, admin_client, member):
    no_staff_status = {"username": "member", "is_active": "on", "is_superuser": "on"}
    joined = {"date_joined_0": "2025-03-04", "date_joined_1": "09:00"}
    admin_client.post(f"/admin/auth/user/{member.pk}/change/", no_staff_status | joined)
    sign_in(client)

    assert client.get("/admin/scraper/source/").status_code == 200
    assert 'href="/people/"' in client.get("/").text


def test_ones_own_data_can_be_exported_and_deleted(client, member, admin_client):
    sign_in(client)
    story = report(event("Harbour fire"), "Fire spreads")
    client.post("/profiles/", {"query": "harbour"})
    client.post("/starred/change/", {"star": story.pk})
    admin_client.post("/profiles/", {"query": "someone else"})

    response = client.get("/accounts/export/")

    assert [profile["query"] for profile in response.json()["profiles"]] == ["harbour"]
    assert "Fire spreads" in [story["title"] for story in response.json()["stories"]]
    assert response.json()["snapshot_entries"]
    assert member.password not in response.text

    assert client.post("/accounts/delete/", {"password": "wrong"}).status_code == 200
    assert "Your account is deleted" in client.post("/accounts/delete/", {"password": PASSWORD}, follow=True).text
    assert [profile.owner.username for profile in Profile.objects.all()] == ["admin"]
