"""Tells a database that cannot work from a statement that it will never accept."""

import sqlite3

from django.db import DataError, Error, IntegrityError

# PostgreSQL's codes for a value past one of its limits, and for a search that it cannot parse.
_REFUSED_BY_POSTGRESQL = ("54", "42601")


def is_outage(error: BaseException) -> bool:
    """Whether the database is at fault: away, locked, full, read-only or damaged. The same work may succeed later.

    Otherwise the story or query at hand is at fault, and trying it again would only hold up the others.
    """
    if not isinstance(error, Error) or isinstance(error, DataError | IntegrityError):
        return False
    if getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return False
    return not (getattr(error.__cause__, "sqlstate", None) or "").startswith(_REFUSED_BY_POSTGRESQL)
