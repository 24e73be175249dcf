from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from clustering import tasks
from organizer.celery import app
from organizer.models import Heartbeat
from organizer.operations import heartbeat, outages, stuck_tasks, views
from scraper.models import Arrival, Source
from scraper.stories.store import store_imported
from tests.clustering.news import story
from tests.organizer.locks import database_locked


def beat(job, seen=0, prompted=0):
    now = timezone.now()
    times = {"seen_at": now - timedelta(seconds=seen), "prompted_at": now - timedelta(seconds=prompted)}
    Heartbeat.objects.update_or_create(process="host:1", job=job, defaults=times)


@pytest.fixture
def running(db):
    for job in Heartbeat.Job:
        beat(job)


def test_healthz_is_bare_and_open_to_visitors(client, running):
    response = client.get("/healthz")

    assert (response.status_code, response.text) == (200, "ok\n")
    assert not response.cookies


@pytest.mark.parametrize("job", ["fetch", "clustering"])
@pytest.mark.parametrize(("seen", "advice"), [(60, "Not running"), (0, "no task reaches it")])
def test_a_dead_or_unprompted_worker_fails_healthz_and_is_explained(admin_client, running, job, seen, advice):
    beat(job, seen=seen, prompted=60)

    response = admin_client.get("/healthz")

    assert (response.status_code, response.text) == (503, "failing\n")
    page = admin_client.get("/status/").text
    assert "Background work has stopped" in page
    assert page.count(advice) == 1


def test_a_failing_probe_is_not_logged_but_a_crash_in_it_is(client, db, caplog, monkeypatch):
    assert client.get("/healthz").status_code == 503
    assert not caplog.records

    monkeypatch.setattr(views, "is_work_being_done", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        client.get("/healthz")
    assert [record.name for record in caplog.records] == ["django.request"]


def test_the_status_page_is_for_administrators(client, reader):
    assert client.get("/status/").status_code == client.post("/status/retry/").status_code == 403
    assert "/status/" not in client.get("/profiles/").text
    client.logout()
    assert client.get("/status/").status_code == 302


def test_the_status_page_shows_the_backlog_and_its_delay(admin_client, running):
    store_imported([story("ferry", 1), story("ferry", 2)], live=True)
    Arrival.objects.update(ready_at=timezone.now() - timedelta(minutes=10))
    store_imported([story("fire")], live=False)

    response = admin_client.get("/status/")

    backlog = response.context["backlog"]
    assert (backlog.live, backlog.imported, backlog.delay_seconds // 60) == (2, 1, 10)
    assert "clustering is behind" in response.text


def test_a_failing_source_is_shown_without_its_password(admin_client, running):
    Source.objects.create(url="https://ann:hunter2@news.example/feed", failures=3, last_error="HTTP 500 <b>")
    Source.objects.create(url="https://paused.example/feed", failures=3, active=False)

    page = admin_client.get("/status/").text

    assert "news.example/feed" in page
    assert "HTTP 500 &lt;b&gt;" in page
    assert "hunter2" not in page
    assert "paused.example" not in page


def test_a_story_set_aside_is_shown_with_its_error_and_can_be_tried_again(admin_client, running):
    store_imported([story("ferry", title="Ferry returns")])
    Arrival.objects.update(error="ValueError: no good")

    page = admin_client.get("/status/").text
    assert "Ferry returns" in page
    assert "ValueError: no good" in page

    admin_client.post("/status/retry/")
    assert Arrival.objects.get().error == ""


def test_a_locked_database_is_not_taken_for_stopped_workers(transactional_db, admin_client):
    for job in Heartbeat.Job:
        beat(job, seen=60, prompted=60)

    with database_locked():
        page = admin_client.get("/status/").text

    assert "The database cannot be written" in page
    assert "Not running" not in page


@pytest.fixture
def monitor(monkeypatch):
    monitor = stuck_tasks.TaskMonitor()
    for module in (heartbeat, outages):
        monkeypatch.setattr(module, "task_monitor", monitor)
    return monitor


def record_heartbeat():
    writer = heartbeat.HeartbeatWriter()
    writer._jobs = set(Heartbeat.Job)
    writer.record_task_received()
    writer._record()


@pytest.mark.parametrize("error", [ValueError("no\0 good"), OperationalError("no good")])
def test_a_task_that_keeps_failing_fails_healthz_until_it_succeeds(admin_client, monitor, monkeypatch, error):
    def check_health():
        app.tasks["clustering.tasks.cluster_arrivals"].apply()
        record_heartbeat()
        return admin_client.get("/healthz").status_code

    monkeypatch.setattr(tasks, "cluster_briefly", Mock(side_effect=[error, error, None]))
    assert check_health() == 200

    monkeypatch.setattr(stuck_tasks, "LONGEST_FAILURE_SECONDS", 0)
    assert check_health() == 503
    problems = [job.problem for job in admin_client.get("/status/").context["jobs"]]
    assert problems[:2] == ["", ""] and "cluster_arrivals keeps failing" in problems[2] and "no good" in problems[2]

    assert check_health() == 200


def test_a_task_that_does_not_end_is_stuck_whatever_later_runs_do(monitor, monkeypatch):
    monkeypatch.setattr(stuck_tasks, "LONGEST_RUN_SECONDS", -1)

    with monitor.watching("raise_alerts", "fetch"):
        with monitor.watching("raise_alerts", "fetch"):
            pass
        assert "raise_alerts has been running" in monitor.problem("fetch")
    assert monitor.problem("fetch") == ""
