"""Writes rows with plain SQL, for the places where the ORM would take most of an import's or a poll's time."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> None:
    """No model defaults or conversions apply: name every non-null column, and pass times through `stored_time`."""
    quote = connection.ops.quote_name
    names = ", ".join(map(quote, columns))
    placeholders = ", ".join(["%s"] * len(columns))
    run_for_each(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({placeholders}) {on_conflict}", rows)


def stored_time(moment: datetime) -> str:
    """A time in the form that Django writes to SQLite. It suits PostgreSQL too, as Django's connections use UTC."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


def run_sql(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def run_for_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
