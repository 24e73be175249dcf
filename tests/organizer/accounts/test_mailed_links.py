import re
import threading

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from organizer.accounts.email_addresses import awaits_confirmation
from organizer.models import Channel, MailPause
from tests.mailbox import smtp_server
from tests.organizer.accounts.test_accounts import NEW_PASSWORD, PASSWORD, sign_in


@pytest.fixture
def member(transactional_db):
    return User.objects.create_user("member", "member@example.com", PASSWORD)


def link_in(message):
    return re.search(r"http://127\.0\.0\.1\S+", message.get_content())[0]


def ask_for_reset(address="member@example.com", **request):
    """What the page says, once any mail has gone."""
    page = Client().post("/accounts/forgotten/", {"email": address}, **request).text
    for thread in threading.enumerate():
        if thread.name == "reset mail":
            thread.join()
    return re.sub(r'value="[^"]*"', "", page)


def test_a_mailed_link_sets_a_new_password_once(client, member, settings):
    settings.ALLOWED_HOSTS = ["*"]
    with smtp_server(settings) as mail:
        addresses = ("nobody@example.com", "MEMBER@example.com", "member@example.com")
        assert len({ask_for_reset(address, HTTP_HOST="forged.test") for address in addresses}) == 1
    [link] = map(link_in, mail)

    assert client.post(client.get(link).url, NEW_PASSWORD).url == "/"

    assert sign_in(Client(), "another passphrase") == 302
    assert "has been used" in Client().get(link).text


def test_everyone_is_told_alike_that_the_mail_server_is_away_and_can_try_again(member, settings):
    with smtp_server(settings):
        pass
    assert "cannot send mail" in ask_for_reset()
    assert ask_for_reset() == ask_for_reset("nobody@example.com")

    with smtp_server(settings) as mail:
        ask_for_reset()
    assert len(mail) == 1


def test_a_refused_reset_mail_gives_nobody_away_and_does_not_block_the_next(member, settings, caplog):
    with smtp_server(settings, refuses=True):
        assert ask_for_reset() == ask_for_reset("nobody@example.com")
    assert "code 451" in caplog.text

    with smtp_server(settings) as mail:
        ask_for_reset()
        MailPause.objects.update(until=timezone.now())
        ask_for_reset()
    assert len(mail) == 2


def test_a_digest_can_be_turned_on_once_the_address_is_confirmed(client, member, settings):
    sign_in(client)
    page, digest = client.post("/profiles/", {"query": "harbour"}).url + "alerts/", {"kind": "mail", "hour": 7}
    with smtp_server(settings) as mail:
        assert "Mail me a link" in client.post(page, digest).text
        assert "has been mailed" in client.post("/accounts/email/confirm/", follow=True).text
        assert "last five minutes" in client.post("/accounts/email/confirm/", follow=True).text
    [link] = map(link_in, mail)
    Client().get(link)
    client.post(page, digest)
    assert not Channel.objects.exists()

    assert "is confirmed" in Client().post(link, follow=True).text

    client.post(page, digest)
    assert Channel.objects.get().kind == "mail"


def test_a_link_confirms_only_the_address_that_it_went_to(client, member, settings):
    sign_in(client)
    with smtp_server(settings) as mail:
        for address in ("own@example.com", "other@example.com"):
            client.post("/accounts/email/", {"email": address, "password": PASSWORD})

    assert [message["To"] for message in mail] == ["own@example.com", "other@example.com"]
    assert client.post(link_in(mail[0])).status_code == 404
    assert awaits_confirmation(User.objects.get())


def test_a_confirmation_that_could_not_be_mailed_says_so_and_can_be_asked_for_again(client, member, settings):
    sign_in(client)
    with smtp_server(settings, refuses=True):
        assert "No link to confirm your address was sent" in client.post("/accounts/email/confirm/", follow=True).text
    with smtp_server(settings) as mail:
        client.post("/accounts/email/confirm/")
    assert len(mail) == 1
