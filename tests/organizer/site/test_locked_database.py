"""Whatever only reads is answered while the database cannot be written."""

import re
from html import unescape

from django.db import connection

from organizer.accounts.api_tokens import issue_token
from organizer.folders.editing import create_folder
from organizer.models import Profile
from organizer.profiles.updates import create_profile
from tests.organizer.locks import database_locked
from tests.organizer.news import event


def test_no_page_waits_to_write(transactional_db, admin_client, admin_user):
    event("Harbour fire")
    create_profile(Profile(owner=admin_user, name="Port", query="harbour"))
    create_folder(admin_user, "Fires")
    waiting, kinds = ["/"], {"/"}
    if connection.vendor == "postgresql":
        # A page that waits then fails this test, rather than hanging it.
        connection.cursor().execute("SET lock_timeout = '20s'")

    with database_locked():
        while waiting:
            page = waiting.pop()
            response = admin_client.get(page)
            assert response.status_code in (200, 302), page
            for link in re.findall(r'<a [^>]*href="(/[^"#]*)', "" if response.streaming else response.text):
                if (kind := re.sub(r"\d+|\?.*", "", link)) not in kinds:
                    kinds.add(kind)
                    waiting.append(unescape(link))

    assert {"/clusters//", "/profiles//", "/folders//", "/status/"} <= kinds


def test_a_token_that_was_never_used_can_read(transactional_db, client, admin_user):
    headers = {"Authorization": f"Bearer {issue_token(admin_user, 'Script')}"}

    with database_locked():
        assert client.get("/api/v1/clusters", headers=headers).status_code == 200
