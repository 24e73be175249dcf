import io

import feedparser

from organizer.alerts.channels import turn_on


def test_no_id_changes_with_the_name_by_which_the_site_is_reached(profile, client, settings):
    secret = turn_on(profile, "feed").secret

    def ids(host):
        parsed = feedparser.parse(io.BytesIO(client.get(f"/feeds/{secret}.atom", headers={"Host": host}).content))
        return [parsed.feed.id, *(entry.id for entry in parsed.entries)]

    first = ids("localhost")
    assert len(set(first)) == 2
    assert ids("127.0.0.1:8000") == first
    settings.ORGANIZER_BASE_URL = "https://news.example.org"
    assert ids("localhost") == first
