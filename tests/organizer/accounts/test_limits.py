import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from organizer.accounts.api_tokens import issue_token
from organizer.web import limits
from tests.organizer.news import event


def test_every_way_to_make_a_profile_stops_at_the_limit_and_says_why(client, reader, monkeypatch):
    monkeypatch.setattr(limits, "MOST_PROFILES", 1)
    refusal, cluster = "can have 1 profiles and trackers at most", event("Harbour fire")
    first = client.post("/profiles/", {"query": "harbour"}).url
    api = {"content_type": "application/json", "headers": {"Authorization": f"Bearer {issue_token(reader, 'Tests')}"}}

    for page, form in [("/profiles/", {"query": "rail"}), (f"{first}duplicate/", {})]:
        answer = client.post(page, form, headers={"Referer": f"http://testserver{first}"}, follow=True)
        assert answer.redirect_chain == [(first, 302)]
        assert refusal in answer.text
    assert refusal in client.post(reverse("start_tracker"), {"cluster": cluster.pk}, follow=True).text
    answer = client.post("/api/v1/profiles", {"query": "rail"}, **api)
    assert (answer.status_code, refusal in answer.json()["detail"]) == (422, True)
    assert reader.profiles.count() == 1


def test_tokens_stop_at_the_limit_until_one_is_revoked(client, reader):
    for number in range(limits.MOST_TOKENS):
        issue_token(reader, f"Token {number}")

    assert "100 API tokens at most" in client.post("/preferences/tokens/new/", {"name": "More"}, follow=True).text
    with pytest.raises(CommandError, match="100 API tokens at most"):
        call_command("create_token", "reader")

    reader.api_tokens.first().delete()
    assert client.post("/preferences/tokens/new/", {"name": "More"}).context["token"]
