"""Nothing but an outage holds the writer up, and an outage costs no story."""

from contextlib import contextmanager

import pytest
from django.db import Error, connection

from clustering.changes import changing_clusters
from clustering.database import story_batches
from clustering.engine.detection.detector import Detector
from clustering.engine.text.analysis import Analyser
from clustering.models import Cluster, StaleCluster
from clustering.search import find_clusters, parse_query
from clustering.search.index import rebuild_index
from clustering.writer import queue, steps
from clustering.writer.run import cluster_waiting
from clustering.writer.steps import Writer
from scraper.database.raw_sql import run_sql
from scraper.models import Arrival
from scraper.stories.store import store_imported
from tests.clustering.news import check_invariants, cluster, groups, stories, story

pytestmark = pytest.mark.django_db

ENDLESS_WORD = "ก" + "\u0e47" * 700


def hits(query):
    return find_clusters(parse_query(query)).story_count


@contextmanager
def search_index_failing(code, condition="true"):
    """PostgreSQL reports this error when terms are stored."""
    run_sql(
        f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '{code}'; END $$;"
        f"CREATE TRIGGER fail BEFORE INSERT ON search_terms FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION fail()"
    )
    yield
    run_sql("DROP FUNCTION fail CASCADE")


@contextmanager
def sqlite_set(pragma, value, usual):
    run_sql(f"PRAGMA {pragma}={value}")
    try:
        yield
    finally:
        run_sql(f"PRAGMA {pragma}={usual}")


def outage(kind):
    if connection.vendor == "postgresql":
        return search_index_failing({"full": "53100", "read-only": "25006"}[kind])
    return sqlite_set("max_page_count", 1, 2**30) if kind == "full" else sqlite_set("query_only", 1, 0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", ["full", "read-only"])
def test_an_outage_sets_no_story_aside(kind):
    cluster(story("vote"))
    # More than SQLite's free pages can hold.
    filler = " ".join(f"w{number}" for number in range(12_000))
    store_imported([story("fire", number, text=f"{filler} {number}") for number in range(4)])
    if connection.vendor == "sqlite":
        run_sql("VACUUM")
    try:
        with outage(kind), pytest.raises(Error):
            Writer().step()
        assert queue.ready_arrivals().count() == 4
    finally:
        Arrival.objects.all().delete()
        run_sql("DELETE FROM clustering_membership")
        rebuild_index()


def refusing_one_story():
    if connection.vendor == "postgresql":
        return search_index_failing("54000", "NEW.terms @@ 'zzz'::tsquery")
    run_sql(
        "CREATE TRIGGER fail BEFORE INSERT ON search_entry WHEN NEW.title = ' zzz '"
        " BEGIN SELECT RAISE(ABORT, 'too big'); END"
    )
    return contextmanager(lambda: iter([None]))()


@pytest.mark.parametrize("was_interrupted", [False, True])
def test_a_story_that_the_database_refuses_is_set_aside(was_interrupted):
    store_imported([story("fire"), story("vote", title="Zzz"), story("fire", 1)])
    writer = Writer()
    writer._was_interrupted = was_interrupted
    with refusing_one_story():
        writer.step()
    assert groups() == [["fire-0", "fire-1"]]
    assert Arrival.objects.exclude(error="").get().story.title == "Zzz"


def test_a_story_that_the_database_refuses_does_not_stop_a_rebuild_of_the_index(caplog):
    cluster(story("fire"), story("vote", title="Zzz"), story("fire", 1))
    with refusing_one_story():
        rebuild_index()
    assert hits("lang:en") == 2 and "left out of the search index" in caplog.text


def test_an_endless_word_is_clustered_and_found():
    cluster(story("pier", title="ข่าวท่าเรือ", text=ENDLESS_WORD, source=ENDLESS_WORD[:150], language="th"))
    assert groups() == [["pier-0"]] and hits(ENDLESS_WORD) == 1
    rebuild_index()
    assert hits(ENDLESS_WORD) == 1


def test_a_cluster_that_cannot_be_rebuilt_holds_up_no_other(monkeypatch):
    [bad, _] = cluster(story("fire"), story("vote"))
    analyse = Analyser.analyse
    monkeypatch.setattr(Analyser, "analyse", lambda self, each: 1 / 0 if each[0].id == bad else analyse(self, each))
    with changing_clusters() as changed:
        changed.update(Cluster.objects.values_list("pk", flat=True))
    cluster(story("vote", 1))
    assert groups() == [["fire-0"], ["vote-0", "vote-1"]] and not StaleCluster.objects.exists()


def test_batches_of_long_stories_are_short(monkeypatch):
    monkeypatch.setattr(story_batches, "BATCH_BYTES", 10_000)
    lengths = [1000, 1000, 1000, 1000, 5000, 10, 10]
    store_imported([story(f"e{number}", number, text="港" * length) for number, length in enumerate(lengths)])
    writer, sizes = Writer(), []
    while batches := queue.next_batches():
        sizes.append(len(batches[0].arrivals))
        writer.step()
    assert sizes == [3, 1, 1, 2]
    check_invariants()


def test_a_correction_during_every_batch_does_not_stop_the_writer(monkeypatch):
    cluster(story("fire"))
    monkeypatch.setattr(queue, "BATCH_SIZE", 2)
    store_imported(stories(["vote"], 6))
    place, exclude, locked = Detector.place, steps.excluding_changes, []

    def rename():
        with changing_clusters() as changed:
            changed.add(Cluster.objects.earliest("pk").pk)

    @contextmanager
    def watch_the_lock():
        with exclude():
            locked.append(True)
            yield
            locked.clear()

    def place_while_an_editor_renames(*arguments):
        if not locked:
            rename()
        return place(*arguments)

    monkeypatch.setattr(steps, "excluding_changes", watch_the_lock)
    monkeypatch.setattr(Detector, "place", place_while_an_editor_renames)
    writer = Writer()
    for _ in range(6):
        rename()
        writer.step()
    assert not Arrival.objects.exists()
    monkeypatch.undo()
    writer.release_lease()
    cluster_waiting()
    check_invariants()
