"""Helpers for the rows that the writer inserts without the ORM."""

from collections.abc import Container, Iterable

import orjson
from django.core.management.color import no_style
from django.db import connection, models


def skip_used_ids(model: type[models.Model]) -> None:
    """Advance PostgreSQL's sequence past the ids that the engine chose, or the ORM's next insert would reuse one."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def json_words(words: list[str]) -> str:
    return orjson.dumps(words).decode()


def or_update(key: str, columns: Iterable[str], keep: Container[str] = ()) -> str:
    """The clause that makes an insert update the row with the same `key`, apart from the columns in `keep`."""
    updates = (f'"{column}" = excluded."{column}"' for column in columns if column != key and column not in keep)
    return f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(updates)}"
