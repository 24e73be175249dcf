import json
import random
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import asdict, replace

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from clustering.changes import changing_clusters
from clustering.engine.detection.detector import Detector
from clustering.engine.format import FORMAT
from clustering.engine.text import languages
from clustering.models import Centroid, Change, Checkpoint, Cluster, Membership, WriterState
from clustering.search import find_clusters, parse_query
from clustering.writer import memory, queue, run
from clustering.writer.run import cluster_waiting
from clustering.writer.steps import Writer
from scraper.models import Arrival, Story
from scraper.stories.store import store_imported
from tests.clustering.news import check_invariants, cluster, groups, muddled_news, rolled_back, stories, story

pytestmark = pytest.mark.django_db


def result():
    members = Membership.objects.order_by("story__imported_id", "-main")
    rows = members.values_list("story__imported_id", "cluster", "score", "terms", "cluster__headline", "cluster__terms")
    return list(rows), list(Centroid.objects.order_by("pk").values_list("pk", "last_day"))


def interrupt_next_batch(monkeypatch, interruption):
    """Do something after the engine has decided a batch, and before the writer commits it."""
    place = Detector.place

    def place_then_interrupt(*arguments):
        monkeypatch.setattr(Detector, "place", place)
        outcome = place(*arguments)
        interruption()
        return outcome

    monkeypatch.setattr(Detector, "place", place_then_interrupt)


@examples(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1000), st.sampled_from([6, 1000]))
def test_restarts_and_a_second_writer_do_not_change_the_result(monkeypatch, seed, most_candidates):
    monkeypatch.setattr(memory, "CHECKPOINT_CHANGES", 5)
    monkeypatch.setattr(memory, "MOST_CANDIDATES", most_candidates)
    one, pair, chance = Writer(), [Writer(), Writer()], random.Random(seed)
    results = []
    for choose_writer in (lambda: one, Writer, lambda: chance.choice(pair)):
        with rolled_back():
            for number, batch in enumerate(muddled_news(seed)):
                store_imported(batch, live=number % 3 > 0)
                while queue.has_work():
                    writer = choose_writer()
                    assert writer.step()
                    writer.release_lease()
            results.append(result())
    assert results[0] == results[1] == results[2]


@examples(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1000), st.sampled_from([1, 3, 150]))
def test_stored_clusters_always_agree_with_their_stories(settings, seed, cap):
    settings.ORGANIZER_CLUSTER_CAP = cap
    with rolled_back():
        for batch in muddled_news(seed):
            cluster(*batch)
        check_invariants(cap)


def test_a_second_writer_waits_for_the_lease():
    first, second = Writer(), Writer()
    first.step()
    store_imported([story("fire")])
    assert not second.step()
    first.release_lease()
    assert second.step() and groups() == [["fire-0"]]


def test_a_writer_that_outlasts_its_lease_stores_nothing_twice(monkeypatch):
    slow = Writer()
    store_imported(stories(["fire", "vote"], 2))
    interrupt_next_batch(monkeypatch, lambda: (slow.release_lease(), cluster_waiting()))
    slow.step()
    store_imported([story("fire", 2)])
    slow.step()
    assert groups() == [["fire-0", "fire-1", "fire-2"], ["vote-0", "vote-1"]]
    check_invariants()


def test_a_correction_in_mid_batch_makes_the_writer_start_it_again(monkeypatch):
    def rename():
        with changing_clusters() as changed:
            Cluster.objects.update(headline="The fire", renamed=True)
            changed.add(Cluster.objects.get().pk)

    cluster(story("fire"))
    interrupt_next_batch(monkeypatch, rename)
    cluster(story("fire", 1))
    assert Cluster.objects.values_list("headline", "story_count").get() == ("The fire", 2)


def test_a_story_edited_in_mid_batch_comes_round_again(monkeypatch):
    edited = replace(story("fire"), title="A better headline")
    interrupt_next_batch(monkeypatch, lambda: store_imported([edited]))
    cluster(story("fire"))
    assert Cluster.objects.get().headline == edited.title


def test_a_story_deleted_in_mid_batch_holds_up_no_other(monkeypatch):
    interrupt_next_batch(monkeypatch, Story.objects.filter(imported_id="fire-1").delete)
    cluster(*stories(["fire"], 3))
    assert groups() == [["fire-0", "fire-2"]]


def test_an_idle_worker_unloads_the_language_identifier(monkeypatch):
    store_imported([story("fire", language="")])
    run.cluster_briefly()
    assert languages._identifier.cache_info().currsize == 1
    monkeypatch.setattr(run, "IDLE_SECONDS", 0)
    run.cluster_briefly()
    assert languages._identifier.cache_info().currsize == 0


def test_live_stories_go_ahead_of_an_archive():
    store_imported([story("old", hours=-9000)], live=False)
    store_imported([story("new")], live=True)
    Writer().step()
    assert groups() == [["new-0"]]


def test_a_story_that_makes_the_engine_throw_is_set_aside(monkeypatch):
    story_ids = store_imported(stories(["fire"], 6))
    Story.objects.filter(pk=story_ids[4]).update(language="xx")
    place = Detector.place

    def fail_on_one_language(detector, analysis, *arguments):
        if len(set(analysis.stories["language"])) > 1 or analysis.stories["id"].tolist() == [story_ids[4]]:
            raise ValueError("cannot cope")
        return place(detector, analysis, *arguments)

    monkeypatch.setattr(Detector, "place", fail_on_one_language)
    cluster_waiting()
    assert Arrival.objects.values_list("story", "error").get() == (story_ids[4], "ValueError: cannot cope")
    assert groups() == [["fire-0", "fire-1", "fire-2", "fire-3", "fire-5"]]


def test_no_story_is_blamed_when_the_engine_itself_is_broken(monkeypatch):
    monkeypatch.setattr(Detector, "place", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cluster(*stories(["fire"], 2))
    assert queue.ready_arrivals().count() == 2


def test_state_in_an_older_format_is_rebuilt_from_the_stories():
    cluster(*stories(["fire", "vote"], 2))
    Centroid.objects.update(record=b"unreadable")
    Change.objects.update(counted=b"odd")
    WriterState.objects.update(format=FORMAT - 1)
    cluster(story("fire", 2))
    assert groups() == [["fire-0", "fire-1", "fire-2"], ["vote-0", "vote-1"]]


def test_state_in_a_newer_format_is_refused():
    cluster(story("fire"))
    WriterState.objects.update(format=FORMAT + 1)
    with pytest.raises(ImproperlyConfigured, match="newer version"):
        cluster(story("fire", 1))


def test_the_log_of_changes_stays_short(monkeypatch):
    monkeypatch.setattr(memory, "CHECKPOINT_CHANGES", 3)
    for record in stories(["fire"], 8):
        cluster(record)
    assert Change.objects.count() <= 3 and Checkpoint.objects.count() == 1


def test_a_helper_process_gives_the_same_result(monkeypatch):
    monkeypatch.setattr(queue, "BATCH_SIZE", 7)
    results = []
    for stories_worth_a_helper in (1000, 0):
        monkeypatch.setattr(run, "STORIES_WORTH_A_HELPER", stories_worth_a_helper)
        with rolled_back():
            cluster(*stories(["fire", "vote", "flood"], 10), live=False)
            results.append(result())
    assert results[0] == results[1]


def test_an_import_killed_midway_finishes_when_run_again_twice_at_once(installation):
    records = [story(f"event {number // 3}", number % 3, hours=number * 8) for number in range(900)]
    file = installation.folder / "news.jsonl"
    file.write_text("".join(json.dumps(asdict(record), default=str) + "\n" for record in records))
    command = [*installation.program, "import_stories", file]
    installation.run("export_stories")

    with subprocess.Popen(command, env=installation.environment) as killed, closing_database(installation) as database:
        while killed.poll() is None and not database.execute("SELECT 1 FROM clustering_membership").fetchall():
            time.sleep(0.005)
        killed.kill()
        killed.wait()
        assert database.execute("SELECT 1 FROM scraper_arrival").fetchall()
        # Spare the test the few seconds until the lease lapses.
        database.execute("UPDATE clustering_writerstate SET held_until = datetime('now', '-1 second')")
    reruns = [subprocess.Popen(command, env=installation.environment) for _ in range(2)]
    assert [rerun.wait() for rerun in reruns] == [0, 0]

    exported = [json.loads(line) for line in installation.run("export_stories").stdout.splitlines()]
    assert [row["id"] for row in exported] == [record.id for record in records]
    assert all(row["clusters"] == [row["cluster"]] for row in exported)


def closing_database(installation):
    return closing(sqlite3.connect(installation.data_dir / "organizer.sqlite3", timeout=20, isolation_level=None))


def test_a_story_that_is_indexed_but_not_yet_clustered_is_found_later_and_once(monkeypatch):
    def look_then_die():
        assert find_clusters(parse_query("lang:en")).story_count == 0
        raise KeyboardInterrupt

    interrupt_next_batch(monkeypatch, look_then_die)
    with pytest.raises(KeyboardInterrupt):
        cluster(story("fire"))
    cluster_waiting()
    assert find_clusters(parse_query("lang:en")).story_count == 1
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM search_entry")
        assert cursor.fetchone() == (1,)
