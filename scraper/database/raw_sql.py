"""Writing rows without the ORM, where it would take most of an import's or a poll's time."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> None:
    """Values go in as they are: name every column that cannot be null, and pass times through `stored_time`."""
    quote = connection.ops.quote_name
    names = ", ".join(map(quote, columns))
    placeholders = ", ".join(["%s"] * len(columns))
    run_for_each(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({placeholders}) {on_conflict}", rows)


def stored_time(moment: datetime) -> str:
    """As Django writes it to SQLite. PostgreSQL reads it so too, since Django sets its connections to UTC."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


def run_sql(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def run_for_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
