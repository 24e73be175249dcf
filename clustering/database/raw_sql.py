"""What writing rows under ids of our own choosing needs."""

from collections.abc import Container, Iterable

import orjson
from django.core.management.color import no_style
from django.db import connection, models


def skip_used_ids(model: type[models.Model]) -> None:
    """The engine numbers clusters and topics itself, which PostgreSQL's sequence has to be told."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def json_words(words: list[str]) -> str:
    return orjson.dumps(words).decode()


def or_update(key: str, columns: Iterable[str], keep: Container[str] = ()) -> str:
    """The clause that makes an insert update the row with the same `key`, apart from the columns in `keep`."""
    updates = (f'"{column}" = excluded."{column}"' for column in columns if column != key and column not in keep)
    return f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(updates)}"
