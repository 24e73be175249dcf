import pytest

from tests.clustering import news
from tests.organizer.news import event, merge, report


def states(profile):
    return {cluster["headline"]: cluster["state"] for cluster in profile["clusters"]}


def test_only_an_update_moves_a_profiles_marks(ann):
    fire = event("Harbour fire", outlets=4)
    event("Harbour dues", hours_ago=200)
    made = ann.ask("post", "profiles", {"query": "harbour", "size": 2}, 201)
    route = f"profiles/{made['id']}"
    assert states(made) == {"Harbour fire": "kept", "Harbour dues": "kept"}
    event("Harbour strike", outlets=2)
    report(fire, "Harbour fire is out")
    assert states(ann.get(route)) == states(made)

    updated = ann.ask("post", f"{route}/update")
    assert states(updated) == {"Harbour fire": "kept", "Harbour strike": "new", "Harbour dues": "dropped"}
    assert (updated["clusters"][0]["new_stories"], updated["clusters"][2]["dropped_because"]) == (1, "quiet")
    assert ann.get(route) == updated
    assert states(ann.get(f"{route}/updates/{ann.ids(f'{route}/updates')[-1]}")) == states(made)


def test_a_profile_can_be_edited_pinned_copied_and_deleted(ann):
    fire, strike = event("Harbour fire"), event("Rail strike")
    route = f"profiles/{ann.ask('post', 'profiles', {'query': 'harbour', 'size': 3}, 201)['id']}"
    renamed = ann.ask("patch", route, {"name": "Port"})
    assert (renamed["name"], renamed["query"], renamed["size"]) == ("Port", "harbour", 3)
    assert len(ann.ids(f"{route}/updates")) == 1
    assert states(ann.ask("patch", route, {"query": "harbour OR rail"}))["Rail strike"] == "kept"

    ann.ask("put", f"{route}/clusters/{fire.pk}", {"place": "hidden"})
    ann.ask("put", f"{route}/clusters/{strike.pk}", {"place": "pinned"})
    copy = ann.ask("post", f"{route}/duplicate", status=201)
    assert (copy["hidden"], [cluster["pinned"] for cluster in copy["clusters"]]) == ([fire.pk], [True])
    ann.ask("delete", route, status=204)
    assert ann.ids("profiles") == [copy["id"]]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"query": "(fire"}, 422, "query: "),
        ({"query": "fire", "size": 101}, 422, "size: "),
        ({"query": "fire", "sise": 5}, 422, "sise: "),
        ({"query": "fire\0"}, 422, "query: "),
        ('{"query": "fire", "name": "\\ud83d"}', 422, "name: "),
        ({}, 422, "query: "),
        ([], 422, "body: "),
        (None, 422, "body: "),
        ("query=fire", 400, "Expecting value"),
        ({"query": "x" * 3_000_000}, 413, "bytes"),
    ],
    ids=range(10),
)
def test_a_bad_profile_is_refused_by_field(ann, body, status, words):
    assert words in ann.ask("post", "profiles", body, status)["detail"]
    assert not ann.ids("profiles")


def test_a_tracker_is_started_taught_and_widened(ann):
    news.cluster(*news.stories(["fire", "strike"], 3))
    fire, strike = news.membership("fire-0"), news.membership("strike-0")
    tracker = ann.ask("post", "trackers", {"story_ids": [fire.story_id]}, 201)
    route = f"profiles/{tracker['id']}"
    assert [cluster["id"] for cluster in tracker["clusters"]] == [fire.cluster_id]
    assert tracker["terms"]

    taught = ann.ask("post", f"{route}/feedback", {"relevant": True, "cluster_ids": [strike.cluster_id]})
    assert strike.cluster_id in [cluster["id"] for cluster in taught["clusters"]]
    ann.ask("post", f"{route}/feedback", {"relevant": False, "cluster_ids": [strike.cluster_id]})
    assert strike.story_id in ann.get(f"{route}/feedback")["rejected"]
    assert ann.get(f"{route}/breadth")["clusters"]["2"] == [fire.cluster_id]
    assert ann.ask("put", f"{route}/breadth", {"breadth": 2})["breadth"] == 2
    assert ann.ask("patch", route, {"name": "Fire"})["name"] == "Fire"
    assert "does not apply" in ann.ask("patch", route, {"query": "fire"}, 422)["detail"]
    assert "at least one" in ann.ask("post", "trackers", {}, 422)["detail"]


def test_a_dossier_is_built_rearranged_and_exported(ann):
    fire, blaze = event("Harbour fire"), event("Harbour blaze")
    story = report(fire, "Boats lost")
    port = ann.ask("post", "folders", {"name": "Port"}, 201)["id"]
    fires = ann.ask("post", "folders", {"name": "Fires", "parent_id": port}, 201)["id"]
    filing = {"cluster_ids": [fire.pk, blaze.pk], "story_ids": [story.pk], "note": "Check"}
    assert len(ann.ask("post", f"folders/{fires}/items", filing, 201)["items"]) == 3
    assert "inside itself" in ann.ask("patch", f"folders/{port}", {"parent_id": fires}, 422)["detail"]

    merge(blaze, fire)
    filed_story, filed_cluster = ann.ids(f"folders/{fires}/items")
    noted = ann.ask("patch", f"folders/items/{filed_cluster}", {"note": "Arson?"})
    assert (noted["note"], noted["cluster"]["id"]) == ("Arson?", fire.pk)
    assert "Arson?" in ann.send("get", f"folders/{port}/briefing").text

    ann.ask("post", "folders/move", {"target_id": port, "item_ids": [filed_cluster]}, 204)
    ann.ask("post", "folders/copy", {"target_id": port, "item_ids": [filed_story]}, 204)
    assert ann.ids(f"folders/{fires}/items") == [filed_story]
    ann.ask("delete", f"folders/items/{filed_cluster}", status=204)
    assert [item["title"] for item in ann.get(f"folders/{port}/items")["items"]] == ["Boats lost"]
    assert ann.ask("patch", f"folders/{fires}", {"parent_id": None, "name": "Old"})["parent"] is None
    ann.ask("delete", f"folders/{port}", status=204)
    assert ann.ids("folders") == [fires]


def test_alerts_are_turned_on_and_off(ann, client):
    event("Harbour fire")
    route = f"profiles/{ann.ask('post', 'profiles', {'query': 'harbour'}, 201)['id']}/alerts"
    feed = ann.ask("put", f"{route}/feed", {})["url"]
    assert "Harbour fire" in client.get(feed).text
    assert ann.ask("put", f"{route}/webhook", {"url": "http://127.0.0.1:9/hook"})["secret"].startswith("whsec_")
    assert "EMAIL_URL" in ann.ask("put", f"{route}/mail", {"hour": 6}, 422)["detail"]
    assert "does not apply" in ann.ask("put", f"{route}/feed", {"hour": 6}, 422)["detail"]
    ann.ask("delete", f"{route}/feed", status=204)
    assert client.get(feed).status_code == 404
    assert [channel["kind"] for channel in ann.get(route)["channels"]] == ["webhook"]
