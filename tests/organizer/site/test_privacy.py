"""One user tries every address of the site with the ids of another's things."""

import itertools

from django.forms import model_to_dict
from django.urls import URLPattern, get_resolver, reverse

from organizer.models import Mute, Placement, Preferences, Profile, ReadMark, Snapshot, SnapshotEntry, Star
from tests.organizer.news import event, report

SECRET = "Secretive"


def addresses(patterns, ids):
    for pattern in patterns:
        if not isinstance(pattern, URLPattern):
            if not pattern.namespace:
                yield from addresses(pattern.url_patterns, ids)
        elif pattern.name != "logout" and set(pattern.pattern.converters) <= set(ids):
            yield reverse(pattern.name, kwargs={name: ids[name] for name in pattern.pattern.converters})


def belongings(user):
    owners = {
        Profile: "owner",
        Snapshot: "profile__owner",
        SnapshotEntry: "snapshot__profile__owner",
        Placement: "profile__owner",
    } | dict.fromkeys([Star, ReadMark, Mute, Preferences], "user")
    return {model: list(map(model_to_dict, model.objects.filter(**{owner: user}))) for model, owner in owners.items()}


def test_no_address_shows_or_changes_what_belongs_to_someone_else(client, reader, admin_client):
    fire = event("Harbour fire")
    story = report(fire, "Fire spreads")
    profile_url = client.post("/profiles/", {"query": f"harbour OR {SECRET}", "name": SECRET}).url
    client.post(f"{profile_url}place/", {"pinned": fire.pk})
    client.post("/starred/change/", {"star": story.pk})
    client.post("/muted/", {"kind": "word", "text": SECRET})
    client.post("/preferences/", {"theme": "dark"})
    client.get(f"/clusters/{fire.pk}/")
    before = belongings(reader)
    assert all(before.values())
    ids = {
        "profile_id": Profile.objects.get().pk,
        "snapshot_id": Snapshot.objects.get().pk,
        "mute_id": Mute.objects.get().pk,
        "cluster_id": fire.pk,
        "topic_id": fire.topic_id,
        "story_id": story.pk,
    }
    form = {"unread": fire.pk, "unstar": story.pk, "hidden": fire.pk, "everything": "", "mark": 10**9, "query": "x"}

    assert not admin_client.get("/").context["rows"][0].read
    assert not admin_client.get("/starred/").context["stars"]
    assert not admin_client.get(f"/stories/{story.pk}/").context["starred"]
    for url, method in itertools.product(addresses(get_resolver().url_patterns, ids), ["get", "post"]):
        response = getattr(admin_client, method)(url, form)
        assert SECRET not in response.text, url
        if url.startswith(profile_url):
            assert response.status_code in (404, 405), url

    assert belongings(reader) == before


def test_the_admin_does_not_name_a_users_profiles_when_deleting_them(client, reader, admin_client):
    client.post("/profiles/", {"query": SECRET})

    page = admin_client.get(f"/admin/auth/user/{reader.pk}/delete/").text

    assert "Profiles: 1" in page
    assert SECRET not in page
