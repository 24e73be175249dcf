"""A backup file: a ZIP of a manifest, the secret key and an SQLite database, whichever database it was made from."""

import json
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from django.core.management import CommandError

from organizer.config.data_folder import put_in_place
from organizer.operations.versions import NewerDataError

FORMAT = 1
MANIFEST, SECRET_KEY, DATABASE = "manifest.json", "secret_key", "organizer.sqlite3"
_BYTES_AT_ONCE = 2**20


class Contents(NamedTuple):
    database: Path
    secret_key: str
    has_search_index: bool


def pack(contents: Contents, path: Path) -> None:
    draft = contents.database.with_name("backup.zip")
    draft.touch(mode=0o600)
    # Not compressed: that would take many times as long as the copy.
    with zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "has_search_index": contents.has_search_index}))
        archive.writestr(SECRET_KEY, contents.secret_key)
        with contents.database.open("rb") as database, archive.open(DATABASE, "w", force_zip64=True) as member:
            shutil.copyfileobj(database, member, _BYTES_AT_ONCE)
    put_in_place(draft, path)


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {MANIFEST, DATABASE} <= set(archive.namelist())
    except zipfile.BadZipFile, OSError:
        return False


def unpack(path: Path, folder: Path) -> Contents:
    """Every byte is checked against its checksum on the way."""
    database = folder / DATABASE
    database.touch(mode=0o600)
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise NewerDataError(f"the backup is in format {manifest['format']}, not {FORMAT}")
            with archive.open(DATABASE) as member, database.open("wb") as copy:
                shutil.copyfileobj(member, copy, _BYTES_AT_ONCE)
            return Contents(database, archive.read(SECRET_KEY).decode(), manifest["has_search_index"])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise CommandError(f"{path} is damaged, or is not a backup ({error}). Nothing was changed.") from error
