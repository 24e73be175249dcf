import signal
import socket
import stat

import psutil
import pytest
import requests
from django.core.exceptions import ImproperlyConfigured

from organizer.config.data_folder import read_or_create_secret
from tests.installation import wait_for


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_first_start_is_private_and_serves_pages_and_styles(installation):
    server = installation.serve()

    assert server.origin.startswith("http://127.0.0.1:")
    assert requests.get(server.setup_link).status_code == 200
    assert "--ink" in requests.get(f"{server.origin}/static/css/base.css").text
    assert "DEBUG" not in requests.get(f"{server.origin}/no-such-page/").text
    for name in ("secret_key", "setup_token", "organizer.sqlite3"):
        assert stat.S_IMODE((installation.data_dir / name).stat().st_mode) == 0o600

    second = installation.run("serve", "--port", "0")
    assert second.returncode != 0
    assert "already using the data folder" in second.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_serve(installation, stop):
    server = installation.serve()
    [worker] = wait_for(server.children)

    server.process.send_signal(stop)

    assert server.process.wait(timeout=30) == (-stop if stop == signal.SIGKILL else 0)
    wait_for(lambda: is_gone(worker))
    assert "Traceback" not in server.output


def test_healthz_fails_while_a_dead_worker_is_restarted(installation):
    server = installation.serve()
    wait_for(lambda: requests.get(f"{server.origin}/healthz").ok)
    [worker] = server.children()

    worker.kill()

    wait_for(lambda: requests.get(f"{server.origin}/healthz").status_code == 503)
    wait_for(lambda: requests.get(f"{server.origin}/healthz").ok)
    assert server.children() != [worker]
    assert "Restarting" in server.output


def test_a_taken_port_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = installation.run("serve", "--port", str(port))

    assert result.returncode != 0
    assert f"Port {port} on 127.0.0.1 is already in use" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ORGANIZER_CLUSTER_CAP", "many"),
        ("ORGANIZER_ALLOW_NETWORKS", "home"),
        ("ORGANIZER_PUBLIC", "maybe"),
        ("DATABASE_URL", "mysql://ann:hunter2@localhost/news"),
        ("DATABASE_URL", "postgres://ann:hunter2#@localhost/news"),
        ("REDIS_URL", "hunter2@localhost:6379"),
        ("ORGANIZER_RETENTION_DAYS", "0"),
        ("DATABASE_URL", "sqlite:///news.sqlite3"),
        ("REDIS_URL", "redis://localhost/news"),
        ("EMAIL_URL", "smtp://ann:hunter2/x@localhost"),
        ("EMAIL_URL", "smtp://ann:25#hunter2@localhost"),
        ("ORGANIZER_EMAIL_FROM", "News desk"),
        ("ORGANIZER_EMAIL_FROM", "News, Desk <news@example.com>"),
        ("ORGANIZER_PROXY", "ann:hunter2@localhost:3128"),
        ("ORGANIZER_BASE_URL", "http://example.com:news"),
        ("ORGANIZER_BASE_URL", "http://[::1"),
    ],
)
def test_a_bad_setting_is_refused_by_name(installation, name, value):
    result = installation.run("serve", **{name: value})

    assert result.returncode != 0
    assert result.stderr.startswith(name)
    assert "hunter2" not in result.stderr


def test_the_database_stays_in_a_data_folder_with_punctuation_in_its_name(installation, tmp_path):
    folder = tmp_path / "folders" / "news%20#1?"

    result = installation.run("create_token", "bot", "--create-user", ORGANIZER_DATA_DIR=str(folder))

    assert result.returncode == 0, result.stderr
    assert list(folder.parent.iterdir()) == [folder]


def test_an_empty_or_unreadable_secret_key_is_named(tmp_path):
    (tmp_path / "secret_key").touch()

    with pytest.raises(ImproperlyConfigured, match="secret_key is empty"):
        read_or_create_secret(tmp_path / "secret_key")
    with pytest.raises(ImproperlyConfigured, match="cannot use"):
        read_or_create_secret(tmp_path)


def test_a_separate_worker_asks_for_redis(installation):
    result = installation.run("worker", "fetch")

    assert result.returncode != 0
    assert "REDIS_URL: separate workers need Redis" in result.stderr
