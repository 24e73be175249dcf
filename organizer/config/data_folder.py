"""The folder that holds the database and the secrets of one installation."""

import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def open_data_folder(path: Path) -> Path:
    folder = path.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder may be one that others can read, and SQLite copies this file's mode to its journals.
        database = folder / "organizer.sqlite3"
        if not database.exists():
            database.touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(f"ORGANIZER_DATA_DIR: cannot use {folder}: {error.strerror}.") from error
    return folder


def read_or_create_secret(path: Path) -> str:
    try:
        if not path.exists():
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    write_secret(path, secrets.token_urlsafe(48))
        secret = path.read_text(errors="replace").strip()
    except OSError as error:
        raise ImproperlyConfigured(f"ORGANIZER_DATA_DIR: cannot use {path}: {error.strerror}.") from error
    if not secret:
        raise ImproperlyConfigured(f"ORGANIZER_DATA_DIR: {path} is empty. Delete it, and a new one is made.")
    return secret


def write_secret(path: Path, secret: str) -> None:
    # A temporary file is private to its owner, and the rename never shows half a secret.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(secret)
    put_in_place(Path(draft.name), path)


def put_in_place(draft: Path, path: Path) -> None:
    """Replace `path` with the draft in one step, so that even a power cut leaves no half-written file."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.replace(path)
