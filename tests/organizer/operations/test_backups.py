import json
import shutil
import sqlite3
import stat
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from clustering.engine.format import FORMAT
from clustering.models import WriterState
from organizer.operations.backups.archive import unpack
from organizer.operations.backups.drafts import draft_folder
from organizer.operations.backups.tables import stored_models
from organizer.operations.versions import NewerDataError, needs_migrating
from tests.installation import ROOT
from tests.organizer.operations.installations import holdings, new_installation, refuse, run_python, succeed

FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('organizer', '9999_later', '2099-01-01')"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    installation = new_installation(tmp_path_factory.mktemp("original"))
    run_python(installation, "sample.fill()")
    return installation


@pytest.fixture(scope="module")
def backup(original):
    return Path(succeed(original, "backup"))


@pytest.fixture
def twin(original, installation):
    shutil.copytree(original.data_dir, installation.data_dir, ignore=shutil.ignore_patterns("backups"))
    return installation


def execute(database, statement):
    with closing(sqlite3.connect(database, isolation_level=None)) as opened:
        return opened.execute(statement).fetchall()


def repacked(backup, folder, change):
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(folder / "unpacked")
    change(folder / "unpacked")
    return shutil.make_archive(folder / "changed", "zip", folder / "unpacked")


def test_restore_brings_everything_back(original, backup, installation):
    assert "users: 2, profiles: 2" in succeed(installation, "restore", backup)

    restored = holdings(installation)
    assert restored == holdings(original)
    assert restored["found"]
    for path in (backup, installation.data_dir / "secret_key", installation.data_dir / "organizer.sqlite3"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_running_service_can_be_backed_up_but_not_restored(twin, tmp_path):
    twin.serve()
    with closing(sqlite3.connect(twin.data_dir / "organizer.sqlite3", timeout=20)) as writer:
        writer.execute("UPDATE auth_user SET first_name = 'Committed'")
        writer.commit()
        writer.execute("UPDATE auth_user SET first_name = 'Unfinished'")
        backup = Path(succeed(twin, "backup", tmp_path / "live.zip"))

    assert execute(unpack(backup, tmp_path).database, "SELECT DISTINCT first_name FROM auth_user") == [("Committed",)]
    assert "Stop `serve`" in refuse(twin, "restore", backup, "--replace")


def test_nothing_is_overwritten_unasked(twin, backup):
    database = twin.data_dir / "organizer.sqlite3"
    execute(database, "UPDATE auth_user SET first_name = 'Later'")

    assert "--replace" in refuse(twin, "restore", backup)
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", database, "--replace")

    succeed(twin, "restore", backup, "--replace")
    [replaced] = (twin.data_dir / "backups").iterdir()
    assert execute(database, "SELECT DISTINCT first_name FROM auth_user") == [("",)]
    assert execute(replaced, "SELECT DISTINCT first_name FROM auth_user") == [("Later",)]


def test_other_tables_in_the_sqlite_file_outlast_a_restore(original, backup, installation):
    installation.data_dir.mkdir()
    database = installation.data_dir / "organizer.sqlite3"
    execute(database, "CREATE TABLE admin_notes AS SELECT 'Keep this'")

    succeed(installation, "restore", backup)
    execute(database, "UPDATE auth_user SET first_name = 'Later'")
    succeed(installation, "restore", backup, "--replace")

    [replaced] = (installation.data_dir / "backups").iterdir()
    assert execute(replaced, "SELECT DISTINCT first_name FROM auth_user") == [("Later",)]
    assert execute(database, "SELECT * FROM admin_notes") == [("Keep this",)]
    assert holdings(installation) == holdings(original)


def test_the_folder_of_a_killed_backup_is_removed_and_that_of_a_running_one_is_not(twin, tmp_path):
    folder = tmp_path / "safe"
    (folder / "holiday").mkdir(parents=True)
    killed = "import os; from organizer.operations.backups import saving; saving.pack = lambda *_: os._exit(9)"
    twin.run("shell", "-c", f"{killed}; saving.save_backup(saving.Path('{folder}/news.zip'))")
    [abandoned] = folder.glob(".*")

    with draft_folder(folder, "backup") as running:
        assert not abandoned.exists()
        made = Path(succeed(twin, "backup", folder))
        assert set(folder.iterdir()) == {folder / "holiday", running, made}


def test_an_sqlite_that_is_too_old_is_refused_with_the_version_needed(installation):
    start = "import sqlite3.dbapi2 as s; s.sqlite_version_info = (3, 34, 1); from organizer.cli import main; main()"
    installation.program = [sys.executable, "-c", f"import sys; sys.path.append('{ROOT}'); {start}"]

    for command in (["serve", "--port", "0"], ["export_stories"], ["restore", "news.zip"]):
        assert "SQLite 3.37 or later is required (found 3.34.1)" in refuse(installation, *command)


def test_another_zip_file_is_never_replaced(tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("harbour.jpg", "")

    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", tmp_path / "photos.zip", "--replace")


def test_a_folder_that_is_missing_is_not_taken_for_the_name_of_a_file(tmp_path):
    with pytest.raises(CommandError, match="no folder"):
        call_command("backup", f"{tmp_path}/unmounted/")


def test_a_backup_that_does_not_fit_leaves_the_earlier_one_alone(twin, backup, tmp_path):
    (tmp_path / "safe").mkdir()
    earlier = Path(shutil.copy(backup, tmp_path / "safe"))
    twin.program = ["sh", "-c", 'ulimit -f 400 && exec "$@"', "sh", *twin.program]
    twin.environment["PYTHONDONTWRITEBYTECODE"] = "1"

    assert "Could not write the backup" in refuse(twin, "backup", earlier, "--replace")
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_bytes() == backup.read_bytes()


def test_a_ruined_database_is_named_and_can_be_restored(twin, backup):
    (twin.data_dir / "organizer.sqlite3").write_bytes(b"ruined" * 5000)

    assert "organizer.sqlite3: file is not a database" in refuse(twin, "export_stories")
    assert "users: 2" in succeed(twin, "restore", backup, "--replace")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: b"",
        lambda whole: b"not a backup",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole.replace(b"Port Alder", b"Port Elder", 1),
        lambda whole: whole.replace(b"manifest.json", b"something.els"),
    ],
)
def test_a_damaged_file_is_refused(backup, tmp_path, spoil):
    (tmp_path / "spoilt.zip").write_bytes(spoil(backup.read_bytes()))

    with pytest.raises(CommandError, match="is damaged, or is not a backup"):
        unpack(tmp_path / "spoilt.zip", tmp_path)


@pytest.mark.parametrize(
    "advance",
    [
        lambda folder: (folder / "manifest.json").write_text(json.dumps({"format": 2})),
        lambda folder: execute(folder / "organizer.sqlite3", FROM_THE_FUTURE),
    ],
)
def test_a_newer_backup_is_refused_and_changes_nothing(twin, backup, tmp_path, advance):
    execute(twin.data_dir / "organizer.sqlite3", "UPDATE auth_user SET first_name = 'Later'")

    assert "newer version" in refuse(twin, "restore", repacked(backup, tmp_path, advance), "--replace")
    assert execute(twin.data_dir / "organizer.sqlite3", "SELECT DISTINCT first_name FROM auth_user") == [("Later",)]


def test_commands_refuse_newer_data_until_a_backup_replaces_it(twin, backup):
    execute(twin.data_dir / "organizer.sqlite3", FROM_THE_FUTURE)

    for command in (["serve", "--port", "0"], ["export_stories"], ["migrate"]):
        assert "newer version" in refuse(twin, *command)
    assert "users: 2" in succeed(twin, "restore", backup, "--replace")


def test_clusters_in_a_newer_format_are_refused(db):
    assert not needs_migrating()
    WriterState.objects.create(format=FORMAT + 1)

    with pytest.raises(NewerDataError):
        needs_migrating()


def test_serve_backs_up_before_it_migrates(twin, tmp_path):
    succeed(twin, "migrate", "sessions", "zero")
    has_sessions = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"

    server = twin.serve()

    [backup] = (twin.data_dir / "backups").iterdir()
    assert str(backup) in server.output
    assert execute(twin.data_dir / "organizer.sqlite3", has_sessions) == [(1,)]
    assert execute(unpack(backup, tmp_path).database, has_sessions) == [(0,)]
    elsewhere = new_installation(tmp_path / "elsewhere")
    assert "users: 2" in succeed(elsewhere, "restore", backup)
    assert execute(elsewhere.data_dir / "organizer.sqlite3", has_sessions) == [(1,)]


def test_a_move_between_databases_leaves_out_only_what_is_made_again(db):
    left_out = set(connection.introspection.table_names()) - {model._meta.db_table for model in stored_models()}

    assert {table for table in left_out if not table.startswith("search_")} == {"django_migrations"}
