import pytest
from django.db import DataError, InterfaceError, OperationalError, connection
from django.test.utils import CaptureQueriesContext

from clustering.models import Cluster, Topic
from scraper.models import Story
from tests.organizer.news import event, merge, report


@pytest.mark.parametrize("limit", [1, 2, 7, 8])
def test_paging_gives_everything_once_and_in_order_even_among_ties(ann, limit):
    for number in range(7):
        event(f"Harbour news {number}", outlets=1 + number % 2)
    tied = Cluster.objects.order_by("pk")[2]
    Cluster.objects.filter(pk__gt=tied.pk).update(rank=tied.rank, last_published=tied.last_published)
    for route, rows in {
        "clusters?": Cluster.objects.order_by("-rank", "-pk"),
        "clusters?order=latest&": Cluster.objects.order_by("-last_published", "-pk"),
        "clusters?order=id&": Cluster.objects.order_by("pk"),
        "stories?": Story.objects.order_by("-pk"),
        "stories?order=oldest&": Story.objects.order_by("pk"),
    }.items():
        assert ann.ids(f"{route}limit={limit}") == [row.pk for row in rows], route
    assert sorted(ann.ids(f"search?q=harbour&limit={limit}")) == ann.ids("clusters?order=id")


def test_lists_can_be_narrowed(ann):
    old, german = event("Old fire", hours_ago=100, outlet="Courier"), event("Streik", language="de")
    late = report(german, "Streik endet")
    assert ann.ids("clusters?period=day") == ann.ids("clusters?language=de") == [german.pk]
    assert ann.ids("clusters?source=Courier") == [old.pk]
    assert ann.ids(f"stories?cluster={old.pk}") == ann.ids("stories?source=Courier") == [old.memberships.get().story_id]
    assert ann.ids(f"stories?after={late.pk - 1}") == [late.pk]


def test_a_merged_clusters_id_gives_the_survivor(ann):
    fire, blaze = event("Harbour fire", text="Boats burned."), event("Harbour blaze")
    merge(blaze, fire)
    shown = ann.get(f"clusters/{blaze.pk}")
    assert (shown["id"], [story["title"] for story in shown["stories"]]) == (fire.pk, ["Harbour blaze", "Harbour fire"])
    story = ann.get(f"stories/{shown['stories'][1]['id']}")
    assert (story["text"], story["cluster"], story["topic"]) == ("Boats burned.", fire.pk, fire.topic_id)
    assert ann.ids("clusters") == [fire.pk]


def test_a_topic_lists_its_clusters_which_are_linked_in_time(ann):
    fire, inquiry = event("Harbour fire", hours_ago=70), event("Inquiry into harbour fire")
    Cluster.objects.update(topic=fire.topic, terms=["harbour", "fire"])
    Topic.objects.filter(pk=fire.topic_id).update(cluster_count=2)
    Topic.objects.filter(pk=inquiry.topic_id).update(merged_into=fire.topic, cluster_count=0)
    topic = ann.get(f"topics/{inquiry.topic_id}")
    assert ann.ids("topics") == ann.ids(f"topics?subject={topic['subject']}") == [topic["id"]] == [fire.topic_id]
    assert ann.ids("topics?running=true") == [fire.topic_id]
    assert ann.ids(f"topics/{fire.topic_id}/clusters?limit=1") == [inquiry.pk, fire.pk]
    (link,) = ann.get(f"clusters/{fire.pk}/links")["items"]
    assert (link["kind"], link["cluster"]["id"], link["by_editor"]) == ("later", inquiry.pk, False)


@pytest.mark.parametrize(
    ("route", "status", "words"),
    [
        ("clusters/999999999999999999999999", 404, "Cluster"),
        ("nothing", 404, "/api/v1/docs"),
        ("profiles/1/update", 405, "takes POST"),
        ("clusters?limit=201", 422, "limit: "),
        ("clusters?cursor=x", 422, "cursor: "),
        ("clusters?source=%00", 422, "source: "),
        ("stories?cluster=999999999999999999999999", 422, "cluster: "),
        ("topics?subject=gossip", 422, "subject: "),
        ("search", 422, "q: "),
        ("search?q=(fire", 422, "bracket"),
        ("search?q=", 422, ""),
    ],
)
def test_a_refusal_is_json_that_names_the_cause(ann, route, status, words):
    assert words in ann.get(route, status)["detail"]


@pytest.mark.parametrize(
    ("error", "status"), [(OperationalError, 503), (InterfaceError, 503), (DataError, 500), (RuntimeError, 500)]
)
def test_a_fault_of_the_server_is_logged_and_answered_in_json(ann, caplog, error, status):
    def fail(*_):
        raise error("inner workings")

    ann.client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        assert "inner workings" not in ann.get("clusters", status)["detail"]
    assert "inner workings" in caplog.text


def test_query_counts_do_not_grow_with_rows(ann):
    fire = event("Harbour fire")
    profile = ann.ask("post", "profiles/", {"query": "harbour"}, 201)["id"]
    folder = ann.ask("post", "folders", {"name": "Port"}, 201)["id"]
    routes = ["stories", "clusters", f"clusters/{fire.pk}", "topics", "search?q=harbour", f"profiles/{profile}"]

    def counts():
        ann.ask("post", f"profiles/{profile}/update")
        ann.ask("post", f"folders/{folder}/items", {"cluster_ids": ann.ids("clusters")}, 201)
        with CaptureQueriesContext(connection) as queries:
            for route in [*routes, f"topics/{fire.topic_id}/clusters", f"folders/{folder}/items"]:
                ann.get(route)
            return len(queries)

    report(fire, "First news of the harbour")
    before = counts()
    for number in range(5):
        event(f"Harbour news {number}")
        report(fire, f"More on the harbour {number}")
    Cluster.objects.filter(headline__in=["Harbour news 0", "Harbour news 1"]).update(topic=fire.topic_id)
    assert counts() == before
