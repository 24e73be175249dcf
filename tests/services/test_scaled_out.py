"""The commands of docker-compose.yml, as processes on real PostgreSQL and Redis."""

import json
import subprocess

import pytest
import requests

from tests.clustering.news import stories
from tests.installation import wait_for
from tests.organizer.operations.installations import run_python, succeed
from tests.services.compose import SERVICES
from tests.services.deployments import ScaledOut
from tests.services.outlets import EVENTS_EACH, Newsstand
from tests.services.processes import free_port

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with ScaledOut(tmp_path_factory.mktemp("scaled-out")) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def api(deployment):
    run_python(deployment, "sample.User.objects.create_superuser('admin')")
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {succeed(deployment, 'create_token', 'admin')}"
        yield session


def batch(*events):
    return [{"id": record.id, "title": record.title, "text": record.text} for record in stories(events, 2)]


def passes_health_check(service, port):
    kind, *command = SERVICES[service.name]["healthcheck"]["test"]
    command = [word.replace("8000", str(port)) for word in command]
    command = ["sh", "-c", *command] if kind == "CMD-SHELL" else [service.command[0], *command[1:]]
    return subprocess.run(command, cwd=service.options["cwd"], capture_output=True).returncode == 0


def test_two_workers_scrape_each_article_once_and_its_event_is_found(deployment):
    wait_for(lambda: deployment.count("organizer_heartbeat WHERE job = 'fetch' AND prompted_at IS NOT NULL") == 2)
    newsstand = Newsstand(deployment)

    newsstand.publish()
    newsstand.publish()

    newsstand.check_all_came_through()
    for site in newsstand.sites:
        articles = [path for path in site.paths if path.startswith("/news/")]
        assert len(articles) == len(set(articles))
    exported = map(json.loads, succeed(deployment, "export_stories").splitlines())
    assert len({story["cluster"] for story in exported}) == 2 * EVENTS_EACH


def test_each_service_passes_its_own_health_check_and_logs_no_password(deployment):
    for service in (deployment.web, deployment.beat, deployment.clustering, *deployment.fetchers):
        wait_for(lambda service=service: passes_health_check(service, deployment.port))
        assert "Traceback" not in service.output
        assert deployment.postgresql.password not in service.output


def test_a_batch_is_answered_by_any_web_process_or_later_when_clustering_is_behind(deployment, api):
    port = free_port()
    second_web = deployment.launch_service("web", port)
    wait_for(lambda: "Ctrl-C stops it" in second_web.output)
    origins = [deployment.origin, f"http://127.0.0.1:{port}"]

    answers = [api.post(f"{origin}/api/v1/stories?wait=30", json=batch("ferry", "fire")) for origin in origins]

    assert [answer.status_code for answer in answers] == [200, 200]
    assert answers[0].json() == answers[1].json()
    assert [story["new_event"] for story in answers[0].json()["stories"]] == [True, True, False, False]

    deployment.clustering.stop()
    wait_for(lambda: deployment.health() == 503)
    assert not passes_health_check(deployment.web, deployment.port)
    delayed = api.post(f"{origins[0]}/api/v1/stories?wait=0", json=batch("flood"))
    assert delayed.status_code == 202

    deployment.clustering.start()
    asked_elsewhere = delayed.headers["Location"].replace(*origins)
    wait_for(lambda: api.get(asked_elsewhere).status_code == 200)
    assert [story["state"] for story in api.get(asked_elsewhere).json()["stories"]] == ["clustered"] * 2
