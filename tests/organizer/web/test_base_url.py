import re

import requests

from tests.installation import wait_for

BASE = "https://news.example.com/reader"
ACCOUNT = {"username": "admin", "password1": "a long passphrase", "password2": "a long passphrase"}


def test_one_setting_serves_behind_https_under_a_sub_path(installation):
    server = installation.serve("--no-worker", ORGANIZER_BASE_URL=BASE)
    setup_path = "/reader" + wait_for(lambda: re.search(r"/setup/\S+", server.output))[0]

    def through_proxy(method, path, **options):
        headers = {"Host": "news.example.com", "Origin": "https://news.example.com"} | options.pop("headers", {})
        return requests.request(method, server.origin + path, headers=headers, allow_redirects=False, **options)

    assert through_proxy("GET", "/reader/").headers["Location"] == "/reader/accounts/login/?next=/reader/"
    token = through_proxy("GET", setup_path).cookies["csrftoken"]
    signed_in = through_proxy(
        "POST", setup_path, data=ACCOUNT | {"csrfmiddlewaretoken": token}, headers={"Cookie": f"csrftoken={token}"}
    )
    assert signed_in.headers["Location"] == "/reader/"
    assert all(cookie.secure and cookie.path == "/reader/" for cookie in signed_in.cookies)

    session = {"Cookie": f"sessionid={signed_in.cookies['sessionid']}"}
    # A proxy may pass the sub-path on, or strip it.
    for path in ("/reader/", "/", "/reader/profiles/", "/reader/preferences/", "/reader/admin/"):
        page = through_proxy("GET", path, headers=session)
        links = re.findall(r'(?:href|src|action)="(/[^"]*)"', page.text)
        assert page.status_code == 200
        assert [link for link in links if not link.startswith("/reader/")] == []
    assert through_proxy("GET", "/reader/static/css/base.css").status_code == 200

    check = installation.run("check", "--deploy", "--fail-level", "WARNING", ORGANIZER_BASE_URL=BASE)
    assert check.returncode == 0, check.stderr
