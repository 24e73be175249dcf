"""Copies every model's rows between SQLite and PostgreSQL, with their ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.models.functions import Cast
from tqdm import tqdm

_ROWS_AT_ONCE = 500
# Both drivers take these as they come, which saves a call for most values.
_PLAIN_FIELDS = (
    *(models.CharField, models.TextField, models.JSONField, models.BinaryField),
    *(models.IntegerField, models.FloatField, models.BooleanField),
)


@contextmanager
def scratch_database(path: Path, alias: str = DEFAULT_DB_ALIAS) -> Iterator[BaseDatabaseWrapper]:
    """Opens an SQLite file under an alias. Under the default one, it stands in for the real database in this thread."""
    real = connections[DEFAULT_DB_ALIAS]
    # It is thrown away after any failure, so it need not wait for the disk.
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY; PRAGMA cache_size=-65536"}
    connections[alias] = scratch = SQLite(real.settings_dict | {"NAME": str(path), "OPTIONS": options}, alias)
    try:
        yield scratch
    finally:
        scratch.close()
        del connections[alias]
        connections[DEFAULT_DB_ALIAS] = real


def stored_models() -> list[type[models.Model]]:
    found = apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


def copy_tables(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Call it in a transaction of the target, where references are checked at the end and order does not matter."""
    # Migrating made some rows, such as permissions, which the source has under its own ids.
    target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), [model._meta.db_table for model in stored_models()]))
    for model in stored_models():
        try:
            with target.wrap_database_errors:
                _write_rows(model, _read_rows(model, source, target), target)
        except DataError as error:
            raise CommandError(f"The table {model._meta.db_table} has a value that does not fit: {error}") from error
        if isinstance(model._meta.pk, models.AutoField) and (last_id := _last_id_given(model, source)):
            _continue_ids_after(last_id, model, target)


def _read_rows(model: type[models.Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> Iterator[Any]:
    fields = model._meta.local_concrete_fields
    columns = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    converted = [
        (position, field)
        for position, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), _PLAIN_FIELDS)
    ]
    rows = model._base_manager.using(source.alias).order_by("pk").values_list(*columns, "pk")
    for *values, _ in tqdm(
        _in_steps(rows), desc=f"Copying {model._meta.db_table}", unit=" rows", disable=None, leave=False
    ):
        for position, field in converted:
            values[position] = field.get_db_prep_value(values[position], target, prepared=True)
        yield values


def _in_steps(rows: models.QuerySet[Any, Any]) -> Iterator[Any]:
    """For rows that are in order of their key, and end with it. PostgreSQL would otherwise send them all at once."""
    some = list(rows[:_ROWS_AT_ONCE])
    while some:
        yield from some
        some = list(rows.filter(pk__gt=some[-1][-1])[:_ROWS_AT_ONCE])


def _write_rows(model: type[models.Model], rows: Any, target: BaseDatabaseWrapper) -> None:
    names = [target.ops.quote_name(str(field.column)) for field in model._meta.local_concrete_fields]
    table = f"{target.ops.quote_name(model._meta.db_table)} ({', '.join(names)})"
    with target.cursor() as cursor:
        if target.vendor == "sqlite":
            # Given an iterator, Django would keep every row of it in memory.
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(names))})", some)
            return
        with cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _last_id_given(model: type[models.Model], source: BaseDatabaseWrapper) -> int:
    """Deleted rows count too: watermarks rely on ids never being used twice."""
    table = model._meta.db_table
    with source.cursor() as cursor:
        if source.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, model._meta.pk.column]
            )
        [counted] = cursor.fetchone()
    highest = model._base_manager.using(source.alias).aggregate(highest=models.Max("pk"))["highest"]
    return int(max(counted or 0, highest or 0))


def _continue_ids_after(last_id: int, model: type[models.Model], target: BaseDatabaseWrapper) -> None:
    table = model._meta.db_table
    with target.cursor() as cursor:
        if target.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last_id])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last_id])
