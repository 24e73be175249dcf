"""Compose itself reads the file. No container is built or run."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.services.compose import COMPOSE_FILE

pytestmark = pytest.mark.services


def compose_config(folder, env_file):
    shutil.copy(COMPOSE_FILE, folder)
    (folder / ".env").write_text(env_file)
    # Debian 12 packages Compose as a program of its own.
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    environment = {name: os.environ[name] for name in os.environ.keys() & {"PATH", "HOME"}}
    return subprocess.run([*program, "config"], cwd=folder, env=environment, capture_output=True, text=True)


def test_there_is_no_default_password(tmp_path):
    result = compose_config(tmp_path, "")

    assert result.returncode != 0
    assert "POSTGRES_PASSWORD" in result.stderr


def test_every_service_is_checked_and_restarted_and_only_the_pages_are_exposed(tmp_path):
    result = compose_config(tmp_path, "POSTGRES_PASSWORD=a/b@c\nORGANIZER_PUBLIC=true\n")

    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]
    assert set(services) == {"postgres", "redis", "web", "beat", "fetch", "clustering"}
    assert all(service["healthcheck"]["test"] and service["restart"] for service in services.values())
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert "127.0.0.1" in str(services["web"]["ports"])
    for name in ("web", "beat", "fetch", "clustering"):
        environment = services[name]["environment"]
        assert (environment["PGPASSWORD"], environment["ORGANIZER_PUBLIC"]) == ("a/b@c", "true")
