"""Whatever is typed into a field or an address, a page answers without a server error."""

import pytest

from tests.organizer.news import event, report

ODD = ["", "\0", "a\0b", "9" * 40, "9" * 17, "-1", "٣", "²", "🔥", "w" * 3000, "a\r\nb", "//", "http://[", "%", '"']
PARAMETERS = ["q", "page", "since", "period", "category", "source", "language", "muted", "cluster", "next"]
FORMS = {
    "/read/": {"read": "CLUSTER", "mark": "1", "next": "/"},
    "/read/all/": {"cluster": "CLUSTER", "mark": "1", "next": "/"},
    "/starred/change/": {"star": "STORY", "next": "/"},
    "/muted/": {"kind": "word", "text": "fire"},
    "/muted/?": {"kind": "outlet", "text": "Outlet 0"},
    "/preferences/": {"theme": "dark", "time_zone": "UTC"},
    "/people/": {"name": "Guest", "role": "reader"},
    "/accounts/email/": {"email": "someone@example.com", "password": "wrong"},
    "/accounts/forgotten/": {"email": "someone@example.com"},
    "/accounts/login/": {"username": "nobody", "password": "wrong", "next": "/"},
    "/accounts/register/": {"username": "new", "email": "", "password1": "a", "password2": "b"},
}


@pytest.fixture
def ids(db, settings):
    settings.ORGANIZER_OPEN_REGISTRATION = settings.ORGANIZER_SENDS_MAIL = True
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    fire = event("Harbour fire")
    return {"CLUSTER": fire.pk, "STORY": report(fire, "Fire spreads").pk}


@pytest.mark.parametrize("odd", ODD, ids=range(len(ODD)))
def test_in_an_address(ids, admin_client, odd):
    pages = ["/", "/latest/", "/search/", "/starred/", "/people/", "/read/buttons/", f"/clusters/{ids['CLUSTER']}/"]
    admin_client.cookies["time_zone"] = odd if odd.isascii() and odd.isprintable() else "?"
    for page in pages:
        assert admin_client.get(page, dict.fromkeys(PARAMETERS, odd)).status_code == 200, page


@pytest.mark.parametrize("page", ["clusters", "stories", "people"])
def test_as_an_id(admin_client, page):
    assert admin_client.get(f"/{page}/{'9' * 40}/").status_code == 404


@pytest.mark.parametrize("odd", ODD, ids=range(len(ODD)))
def test_in_a_form(ids, admin_client, odd):
    for url, fields in FORMS.items():
        sound = {name: ids.get(value, value) for name, value in fields.items()}
        for name in fields:
            assert admin_client.post(url, sound | {name: odd}).status_code in (200, 302, 404), (url, name)
    assert admin_client.get("/").status_code == 200
