"""Backups of PostgreSQL, and moves between the two databases."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import requests

from tests.installation import wait_for
from tests.organizer.operations.formats import SAVED, assert_whole
from tests.organizer.operations.installations import holdings, new_installation, refuse, run_python, succeed
from tests.services.servers import PgBouncer, PostgreSQL, running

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
        database.execute("CREATE VIEW report AS SELECT title FROM scraper_story; DELETE FROM organizer_star")
        assert "view report" in refuse(on_postgresql, "restore", backup, "--replace")
        database.execute("DROP VIEW report")
        succeed(on_postgresql, "restore", backup, "--replace")
    assert holdings(on_postgresql) == before


def test_only_our_own_tables_are_replaced(on_postgresql):
    others = ["admin_notes", "messages_inbox", "search_log", "django_jobs", "scraper_notes", "unrelated"]
    with psycopg.connect(on_postgresql.environment["DATABASE_URL"], autocommit=True) as database:
        for table in others:
            database.execute(f"CREATE TABLE {table} AS SELECT 1")
        succeed(on_postgresql, "restore", SAVED[0])
        database.execute(
            "CREATE TABLE organizer_later (owner integer REFERENCES auth_user);"
            "INSERT INTO django_content_type (app_label, model) VALUES ('organizer', 'later')"
        )
        succeed(on_postgresql, "restore", SAVED[0], "--replace")

        assert all(database.execute(f"SELECT * FROM {table}").fetchall() == [(1,)] for table in others)
        assert database.execute("SELECT to_regclass('organizer_later')").fetchone() == (None,)


@pytest.mark.parametrize(
    "table",
    ["auth_user AS SELECT 1", "django_migrations AS SELECT 1 id, 'shop' app, '0001' name, now() applied"],
)
def test_a_database_whose_table_names_another_application_has_is_refused(on_postgresql, table):
    with psycopg.connect(on_postgresql.environment["DATABASE_URL"], autocommit=True) as database:
        database.execute(f"CREATE TABLE {table}")

    assert "Another application" in refuse(on_postgresql, "restore", SAVED[0], "--replace")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_in_utf8_is_refused(postgresql, installation, encoding):
    options = f"ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
    installation.environment["DATABASE_URL"] = postgresql.create_database(options)

    for command in (["serve", "--port", "0"], ["export_stories"], ["migrate"], ["restore", SAVED[0]]):
        assert f"encoding is {encoding}" in refuse(installation, *command)


def test_everything_works_behind_pgbouncer(postgresql, installation):
    name = postgresql.create_database().rpartition("/")[2]
    with running(PgBouncer, postgresql) as pooler, psycopg.connect(postgresql.url(name), autocommit=True) as database:
        installation.environment["DATABASE_URL"] = pooler.url(name)
        with ThreadPoolExecutor() as together:
            list(together.map(lambda _: succeed(installation, "export_stories"), range(2)))
        run_python(installation, "sample.fill()")
        run_python(installation, CARRY_ON)
        backup, before = succeed(installation, "backup"), holdings(installation)
        succeed(installation, "restore", backup, "--replace")
        assert holdings(installation) == before
        assert not database.execute("SELECT FROM pg_locks WHERE locktype = 'advisory'").fetchall()

        database.execute("UPDATE scraper_source SET active = false")
        server = installation.serve()
        wait_for(lambda: requests.get(f"{server.origin}/healthz").ok)
        assert "Stop `serve`" in refuse(installation, "restore", backup, "--replace")
        installation.stop()


def test_a_wrong_password_is_reported_and_not_repeated(on_postgresql, postgresql):
    on_postgresql.environment["DATABASE_URL"] = postgresql.url("news").replace(postgresql.password, "hunter2")

    message = refuse(on_postgresql, "serve", "--port", "0")

    assert message.startswith("DATABASE_URL")
    assert "hunter2" not in message


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_a_backup_of_a_released_format_is_restored_whole_on_postgresql(on_postgresql, saved):
    succeed(on_postgresql, "restore", saved)
    assert_whole(on_postgresql, saved)
