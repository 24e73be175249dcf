import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.exporting import exported_stories
from clustering.models import Topic
from clustering.topics.summaries import summarise_topics
from organizer.models import Mute
from tests.organizer.news import headlines

pytestmark = pytest.mark.usefixtures("reader")


def address(topic):
    return f"/topics/{topic.pk}/"


def test_a_storyline_shows_each_chapters_leading_events_and_then_the_rest(client, wall):
    parent, collapse, inquiry, _ = wall
    page = client.get(address(parent))
    assert headlines(page) == ["Quake", "Fall", "Rescue", "Judge", "Fraud", "Concert"]
    sections = [(chapter and chapter.pk, count) for chapter, count, _ in page.context["sections"]]
    assert sections == [(collapse.pk, 4), (inquiry.pk, 2), (None, 1)]
    assert "7 events, 14&nbsp;stories, 4&nbsp;outlets" in " ".join(page.text.split())
    assert "<b>Harbour" not in page.text and "Mark these 6 read" in page.text


def test_all_events_and_the_other_events_are_threads(client, wall):
    url = address(wall[0])
    assert headlines(client.get(f"{url}?events=all&order=oldest"))[3:6] == ["Rescue", "Concert", "Judge"]
    assert headlines(client.get(f"{url}?events=other")) == ["Concert"]


@pytest.mark.parametrize("path", ["/topics/", "/topics/subjects/sport/"])
def test_a_storyline_is_listed_once_in_place_of_its_topics(client, wall, path):
    page = client.get(path)
    assert headlines(page) == ["Fraud"] and "7 clusters since" in page.text
    assert headlines(client.get(f"{path}?source=Outlet+3")) == ["Fall"]


def test_breadcrumbs_lead_up_and_skip_a_topic_of_one_event(client, wall):
    parent, collapse, _, lone = wall
    assert f'href="{address(parent)}"' in client.get(address(collapse)).text
    in_chapter, alone = (client.get(f"/clusters/{each.clusters.first().pk}/").text for each in (collapse, lone))
    assert in_chapter.index(address(parent)) < in_chapter.index(address(collapse))
    assert address(parent) in alone and address(lone) not in alone


def test_a_storyline_of_one_topic_is_passed_over(client, add_topic):
    parent = Topic.objects.create(is_parent=True)
    only = add_topic(parent, {"Vote": 1, "Stop": 1})
    assert client.get(address(parent)).url == address(only)
    for path in ("/topics/", address(only)):
        assert address(parent) not in client.get(path).text


def test_a_storyline_without_chapters_shows_its_events(client, add_topic):
    parent = Topic.objects.create(is_parent=True)
    assert client.get(address(parent)).status_code == 404
    for headline in ("Vote", "Stop"):
        add_topic(parent, {headline: 1})
    assert headlines(client.get(address(parent))) == ["Stop", "Vote"]


def test_muted_events_give_way_and_muted_names_are_replaced(client, reader, wall):
    for word in ("harbour", "fraud", "quake"):
        Mute.objects.create(user=reader, kind=Mute.Kind.WORD, text=word)
    page = client.get(address(wall[0]))
    assert headlines(page) == ["Crack", "Fall", "Rescue", "Judge", "Concert"]
    assert (page.context["topic"].name, page.context["muted"]) == ("Fall", 2)
    listed = client.get("/topics/")
    assert headlines(listed) == ["Judge"] and "Harbour" not in listed.text + page.text
    assert "Fraud" in headlines(client.get(f"{address(wall[0])}?muted=show"))


def test_a_storyline_is_not_named_by_a_muted_outlets_headline(client, reader, add_topic):
    parent = Topic.objects.create(is_parent=True)
    add_topic(parent, {"Vote": 1})
    add_topic(parent, {"Scandal": 1}, outlet="Rag")
    assert "Scandal" in client.get(address(parent)).context["topic"].name
    Mute.objects.create(user=reader, kind=Mute.Kind.OUTLET, text="Rag")
    assert "Scandal" not in client.get(address(parent)).text


def test_queries_do_not_grow_with_chapters_or_storylines(client, wall, add_topic):
    def queries():
        paths = [address(wall[0]), f"{address(wall[0])}?events=all", "/topics/"]
        for path in paths:
            client.get(path)
        with CaptureQueriesContext(connection) as captured:
            for path in paths:
                client.get(path)
        return len(captured)

    before = queries()
    for parent in (wall[0], Topic.objects.create(is_parent=True), Topic.objects.create(is_parent=True)):
        for _ in range(2):
            add_topic(parent, {"Vote": 1, "Stop": 2})
    assert queries() <= before


def test_the_api_and_the_export_give_the_parent_topic(client, settings, wall, add_topic):
    parent, collapse, inquiry, lone = wall
    apart = add_topic(None, {"Chess": 1})
    expected = {(each.pk, parent.pk) for each in wall[1:]} | {(apart.pk, apart.pk)}
    settings.ORGANIZER_PUBLIC = True

    def items(route):
        return client.get(f"/api/v1/{route}").json()["items"]

    for rows in (exported_stories(), items("stories"), items("clusters")):
        assert {(row["topic"], row["parent_topic"]) for row in rows} == expected
    assert [each["id"] for each in items(f"topics/{parent.pk}/topics")] == [inquiry.pk, lone.pk, collapse.pk]
    assert len(items(f"topics/{parent.pk}/clusters")) == 7
    assert [(each["id"], each["is_parent"]) for each in items("topics?running=true")] == [(parent.pk, True)]


def test_a_topic_left_under_a_merged_storyline_follows_it_when_it_is_used_again(wall):
    parent, *_, lone = wall
    Topic.objects.filter(pk=lone.pk).update(parent=Topic.objects.create(is_parent=True, merged_into=parent))
    summarise_topics([lone.pk])
    assert Topic.objects.get(pk=lone.pk).parent == parent
