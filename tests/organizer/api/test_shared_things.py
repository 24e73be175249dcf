import pytest

from clustering.corrections.models import Correction
from clustering.models import Topic
from organizer.corrections.api import BODIES
from scraper.models import Host, Source, Story
from tests.clustering.news import cluster, groups, membership, stories
from tests.organizer.news import event


def test_every_kind_of_correction_has_a_route():
    assert {correct.__name__ for correct in BODIES} == set(Correction.Kind.values)


@pytest.fixture
def bodies(db):
    cluster(*stories(["fire", "strike"], 3))
    fire, strike = membership("fire-1"), membership("strike-1")
    one, chosen, other = {"cluster_id": fire.cluster_id}, {"story_ids": [fire.story_id]}, strike.cluster_id
    return {
        "remove_stories": one | chosen,
        "move_stories": one | chosen | {"target_id": other},
        "add_stories": chosen | {"target_id": other},
        "split_cluster": one | chosen | {"name": "Second fire"},
        "create_cluster": {"story_ids": [fire.story_id, strike.story_id]},
        "merge_clusters": one | {"target_id": other},
        "rename_cluster": one | {"name": "Harbour fire"},
        "move_cluster": one | {"topic_id": strike.cluster.topic_id},
        "create_topic": {"name": "Port", "cluster_ids": [other]},
        "rename_topic": {"topic_id": fire.cluster.topic_id, "name": "Port"},
        "create_storyline": {"topic_id": fire.cluster.topic_id, "name": "Port"},
        "move_topic": {"topic_id": fire.cluster.topic_id, "parent_id": Topic.objects.create(is_parent=True).pk},
        "add_link": one | {"other_id": other, "kind": "cause"},
    }


def test_each_correction_is_made_listed_and_undone(editor, bodies):
    before = groups()
    for kind, body in bodies.items():
        made = editor.ask("post", f"corrections/{kind}", body, 201)
        assert (made["kind"], made["author"]) == (kind, "ed")
        assert editor.get("corrections")["items"][0] == made
        assert editor.ask("post", f"corrections/{made['id']}/undo")["undone_by"] == "ed"
        assert groups() == before


def test_an_editors_link_shows_until_it_is_removed(editor, bodies):
    link = bodies["add_link"]
    route = f"clusters/{link['cluster_id']}/links"
    editor.ask("post", "corrections/add_link", link | {"note": "Says the mayor"}, 201)
    assert [(each["kind"], each["by_editor"]) for each in editor.get(route)["items"]] == [("cause", True)]
    editor.ask("post", "corrections/remove_link", link, 201)
    assert editor.get(route)["items"] == []


def test_a_stale_or_senseless_correction_is_refused(editor, bodies):
    rename = bodies["rename_cluster"]
    editor.ask("post", "corrections/rename_cluster", rename, 201)
    stale = rename | {"name": "Port fire", "seen": 0}
    assert "meanwhile" in editor.ask("post", "corrections/rename_cluster", stale, 409)["detail"]
    with_itself = {"cluster_id": rename["cluster_id"], "target_id": rename["cluster_id"]}
    assert "another cluster" in editor.ask("post", "corrections/merge_clusters", with_itself, 422)["detail"]


def test_a_source_is_added_changed_and_removed_without_its_stories(administrator):
    ask = administrator.ask
    assert "url: " in ask("post", "sources", {"url": "not an address"}, 422)["detail"]
    made = ask("post", "sources", {"url": "http://me:hush@127.0.0.1:9/feed", "category": "Local"}, 201)
    assert (made["url"], made["state"], made["full_text"]) == ("http://127.0.0.1:9/feed", "new", True)
    assert "already exists" in ask("post", "sources", {"url": Source.objects.get().url}, 422)["detail"]
    route = f"sources/{made['id']}"
    assert "link_selector: " in ask("patch", route, {"link_selector": "a["}, 422)["detail"]

    paused = ask("patch", route, {"active": False})
    assert (paused["state"], paused["category"], paused["full_text"]) == ("paused", "Local", True)
    assert "hush" in Source.objects.get().url
    assert "paused" in ask("post", f"{route}/fetch", status=409)["detail"]
    assert "paused" in ask("post", "sources", {"url": made["url"]}, 422)["detail"]

    ask("patch", route, {"active": True})
    Host.objects.create(name="127.0.0.1:9", next_request_at="2100-01-01T00:00:00Z")
    assert ask("post", f"{route}/fetch", status=202)["next_fetch_at"] == "2100-01-01T00:00:00Z"

    event("Harbour fire")
    Story.objects.update(source=made["id"])
    ask("delete", route, status=204)
    assert (administrator.ids("sources"), Story.objects.count()) == ([], 1)


def test_sending_a_sources_address_back_keeps_its_hidden_password(administrator):
    shown = administrator.ask("post", "sources", {"url": "https://ann:hunter2@example.org/feed"}, 201)

    administrator.ask("patch", f"sources/{shown['id']}", {"url": shown["url"], "name": "Courier"})

    assert list(Source.objects.values_list("url", "name")) == [("https://ann:hunter2@example.org/feed", "Courier")]
