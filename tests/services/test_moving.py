"""Backups of PostgreSQL, and moves between the two databases."""

import psycopg
import pytest

from tests.organizer.operations.formats import SAVED, assert_whole
from tests.organizer.operations.installations import holdings, new_installation, refuse, run_python, succeed
from tests.services.servers import PostgreSQL, running

pytestmark = pytest.mark.services

CARRY_ON = """
from clustering.models import Membership
sample.import_wave(3)
print(list(Membership.objects.order_by("pk").values_list("pk", "story", "story__imported_id", "cluster")))
"""
# Users and their profiles, written in pairs for as long as the backup takes.
BACK_UP_WHILE_WRITING = """
import subprocess, sys, uuid
from django.contrib.auth.models import User
from django.db import transaction
from organizer.models import Profile
with subprocess.Popen([sys.executable, sys.argv[0], "backup", "busy.zip"]) as backup:
    while backup.poll() is None:
        with transaction.atomic():
            Profile.objects.create(owner=User.objects.create(username=uuid.uuid4().hex), name="Busy", query="busy")
"""


@pytest.fixture(scope="module")
def postgresql():
    with running(PostgreSQL) as server:
        yield server


@pytest.fixture
def on_postgresql(postgresql, tmp_path):
    installation = new_installation(tmp_path / "postgresql", DATABASE_URL=postgresql.create_database())
    yield installation
    installation.stop()


def test_everything_moves_to_postgresql_and_back_and_carries_on_alike(on_postgresql, installation, tmp_path):
    run_python(installation, "sample.fill()")
    returned = new_installation(tmp_path / "returned")

    succeed(on_postgresql, "restore", succeed(installation, "backup"))
    succeed(returned, "restore", succeed(on_postgresql, "backup"))

    assert holdings(installation) == holdings(on_postgresql) == holdings(returned)
    assert run_python(installation, CARRY_ON) == run_python(on_postgresql, CARRY_ON) == run_python(returned, CARRY_ON)


def test_a_backup_of_a_busy_postgresql_is_of_one_moment(on_postgresql, installation):
    run_python(on_postgresql, BACK_UP_WHILE_WRITING)

    succeed(installation, "restore", on_postgresql.folder / "busy.zip")

    tables = holdings(installation)["tables"]
    assert len(tables["auth.User"]) == len(tables["organizer.Profile"]) > 0


def test_postgresql_is_replaced_only_when_told_and_stopped_and_the_backup_fits(on_postgresql, installation):
    run_python(on_postgresql, "sample.fill()")
    backup, before = succeed(on_postgresql, "backup"), holdings(on_postgresql)
    run_python(installation, "sample.User.objects.create(username='x' * 151)")

    assert "--replace" in refuse(on_postgresql, "restore", backup)
    assert "auth_user" in refuse(on_postgresql, "restore", succeed(installation, "backup"), "--replace")
    on_postgresql.serve("--no-worker")
    assert "Stop `serve`" in refuse(on_postgresql, "restore", backup, "--replace")
    on_postgresql.stop()
    assert holdings(on_postgresql) == before

    with psycopg.connect(on_postgresql.environment["DATABASE_URL"], autocommit=True) as database:
        database.execute("CREATE TABLE unrelated AS SELECT 1; DELETE FROM organizer_star")
        succeed(on_postgresql, "restore", backup, "--replace")
        assert database.execute("SELECT * FROM unrelated").fetchall() == [(1,)]
    assert holdings(on_postgresql) == before


def test_a_wrong_password_is_reported_and_not_repeated(on_postgresql, postgresql):
    on_postgresql.environment["DATABASE_URL"] = postgresql.url("news").replace(postgresql.password, "hunter2")

    message = refuse(on_postgresql, "serve", "--port", "0")

    assert message.startswith("DATABASE_URL")
    assert "hunter2" not in message


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_a_backup_of_a_released_format_is_restored_whole_on_postgresql(on_postgresql, saved):
    succeed(on_postgresql, "restore", saved)
    assert_whole(on_postgresql, saved)
