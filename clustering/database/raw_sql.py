"""What writing rows under ids of our own choosing needs."""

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


def or_update(key: str, columns: tuple[str, ...]) -> str:
    return f"ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f'"{column}" = excluded."{column}"' for column in columns)
