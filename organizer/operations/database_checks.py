"""Refuses a database that would fail later, halfway through some work."""

import sqlite3
from contextlib import closing

from django.core.exceptions import ImproperlyConfigured
from django.db import NotSupportedError, connection


def check_database() -> None:
    if connection.vendor == "sqlite":
        _check_sqlite()
    else:
        _check_encoding()


def _check_sqlite() -> None:
    """This does not open the database, so that a damaged one can still be restored."""
    advice = "Use a Python that has such an SQLite, or set DATABASE_URL to a PostgreSQL database."
    try:
        connection.check_database_version_supported()
    except NotSupportedError as error:
        raise ImproperlyConfigured(f"{error} {advice}") from error
    with closing(sqlite3.connect(":memory:")) as sqlite:
        if ("ENABLE_FTS5",) not in sqlite.execute("PRAGMA compile_options").fetchall():
            raise ImproperlyConfigured(f"Search needs an SQLite that was built with FTS5. {advice}")


def _check_encoding() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
        if encoding != "UTF8":
            raise ImproperlyConfigured(
                f"DATABASE_URL: the database's encoding is {encoding}, and news needs UTF8. Nothing was changed. "
                "Make one with `createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 NAME`, "
                "and move any data to it with `pg_dump --encoding=UTF8`."
            )
