import json
import tracemalloc

import pytest
import requests

from clustering.writer.run import cluster_waiting
from organizer.stories import batches
from scraper.models import Arrival, Story
from tests.clustering.news import story
from tests.organizer.api.conftest import Caller


def posted(event, number):
    record = story(event, number)
    fields = {name: getattr(record, name) for name in ("id", "title", "text", "source", "language")}
    return fields | {"published": record.published.isoformat()}


BATCH = [posted("fire", 0), posted("strike", 1), posted("fire", 2)]


def test_a_running_server_answers_with_each_storys_cluster_and_the_same_again(installation):
    token = installation.run("create_token", "wire", "--create-user", "--role", "editor").stdout.strip()
    url = f"{installation.serve().origin}/api/v1/stories?wait=50"
    first, again = (requests.post(url, json=BATCH, headers={"Authorization": f"Bearer {token}"}) for _ in range(2))

    assert first.status_code == 200
    fire, strike, more_fire = first.json()["stories"]
    assert [each["new_event"] for each in (fire, strike, more_fire)] == [True, True, False]
    assert fire["cluster"] == more_fire["cluster"] != strike["cluster"]
    assert 0 < more_fire["score"] <= 1
    assert again.json() == first.json()


def test_when_clustering_is_behind_the_answer_says_where_to_ask(editor):
    response = editor.send("post", "stories?wait=0", {"stories": BATCH})
    assert response.status_code == 202
    assert {each["state"] for each in response.json()["stories"]} == {"pending"}
    url = response["Location"]
    assert editor.get(f"{url}?wait=0", 202)["url"] == url
    Caller("other", "editor").get(url, 404)

    cluster_waiting()
    answers = editor.get(url)["stories"]
    assert [(each["imported_id"], each["state"]) for each in answers] == [(each["id"], "clustered") for each in BATCH]


def test_a_story_that_was_set_aside_or_deleted_ends_the_wait(editor):
    answer = editor.ask("post", "stories?wait=0", BATCH[:2], 202)
    Story.objects.filter(pk=answer["stories"][1]["id"]).delete()
    Arrival.objects.update(error="ValueError: odd")
    failed, deleted = editor.get(answer["url"])["stories"]
    assert (failed["state"], failed["error"], deleted["state"]) == ("failed", "ValueError: odd", "deleted")


def test_the_same_stories_in_any_form_are_stored_once(editor):
    stories = [{"title": "Ferry returns", "published": "4 March 2025 10:00 CET"}, {"text": "Undated, with no title"}]
    lines = "\ufeff" + "\r\n".join(map(json.dumps, stories))
    table = "Title;Text;Published\nFerry returns;;2025-03-04 09:00\n;Undated, with no title;\n"
    editor.ask("post", "stories?wait=0", stories * 2, 202)
    editor.ask("post", "stories?wait=0", lines, 202, content_type="application/x-ndjson")
    editor.ask("post", "stories?wait=0", table, 202, content_type="text/csv")
    assert Story.objects.count() == 2


def test_a_list_may_hold_whatever_a_line_of_a_file_may(editor):
    half_an_emoji, no_value = "\ud83d", float("nan")
    stories = [{"Title": f"Ferry returns {half_an_emoji}", "url": no_value}]
    editor.ask("post", "stories?wait=0", json.dumps(stories), 202)
    assert list(Story.objects.values_list("title", "url")) == [("Ferry returns", "")]


def test_bad_stories_are_named_and_nothing_is_stored(editor):
    stories = [{"title": "Fine"}, {"url": "https://example.org/"}, "text", {"title": "x", "published": "03/04/2025"}]
    refusal = editor.ask("post", "stories", stories, 422)
    assert [fault["field"] for fault in refusal["errors"]] == ["stories.1", "stories.2", "stories.3"]
    assert "neither a title nor a text" in refusal["detail"]
    assert not Story.objects.exists()


@pytest.mark.parametrize(("body", "status"), [("", 400), ("[{", 400), ("[" * 5000, 400), ({"title": "One"}, 422)])
def test_a_body_that_is_no_batch_is_refused(editor, body, status):
    assert editor.ask("post", "stories", body, status)["detail"]


def test_a_batch_past_a_limit_is_refused_and_one_within_them_is_not(editor, monkeypatch):
    stories = [{"title": f"Story {number}", "text": "word " * 700} for number in range(1001)]
    assert "1,000 stories" in editor.ask("post", "stories", stories, 413)["detail"]
    assert len(editor.ask("post", "stories?wait=0", stories[1:], 202)["stories"]) == 1000
    monkeypatch.setattr(batches, "MOST_BYTES", 1_000_000)
    assert "1 MB" in editor.ask("post", "stories", stories[:500], 413)["detail"]
    assert Story.objects.count() == 1000


@pytest.mark.parametrize(
    ("template", "content_type"),
    [("[{many}{}]", "application/json"), ('{"title": "A", "more": [{many}{}]}', "application/x-ndjson")],
    ids=range(2),
)
def test_a_batch_of_countless_empty_values_is_refused_in_little_memory(editor, template, content_type):
    body = template.replace("{many}", "{}," * 3_000_000)
    tracemalloc.start()
    try:
        editor.ask("post", "stories", body, 413, content_type=content_type)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(body)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("filler", ["\n", ";"])
def test_a_table_of_countless_empty_lines_or_cells_is_refused(editor, filler):
    editor.ask("post", "stories", "title;text\n" + filler * 2_000_000, 413, content_type="text/csv")


def test_a_batch_may_use_other_names_but_no_column_of_dates_is_ignored(editor):
    answer = {"articles": [{"headline": "Ferry returns", "when": "2025-03-04"}]}
    assert "?column=published=when" in editor.ask("post", "stories", answer, 422)["detail"]

    editor.ask("post", "stories?wait=0&column=published=when", answer, 202)
    assert Story.objects.values_list("title", "published__year").get() == ("Ferry returns", 2025)
