import sqlite3
import zipfile
from contextlib import closing

from organizer.operations.backups.archive import DATABASE, SECRET_KEY
from tests.organizer.operations.formats import FOLDER
from tests.organizer.operations.installations import holdings


def test_those_who_got_digests_go_on_getting_them_and_administrators_are_whole(installation):
    """In the saved sample, ann has a digest and admin has none."""
    with zipfile.ZipFile(FOLDER / "first.zip") as archive:
        archive.extractall(installation.data_dir, [DATABASE, SECRET_KEY])
    with closing(sqlite3.connect(installation.data_dir / DATABASE)) as database, database:
        database.execute("UPDATE auth_user SET email = username || '@example.org', is_staff = 0")

    tables = holdings(installation)["tables"]

    assert [row["fields"]["email"] for row in tables["organizer.ConfirmedAddress"]] == ["ann@example.org"]
    assert [row["fields"]["username"] for row in tables["auth.User"] if row["fields"]["is_staff"]] == ["admin"]
