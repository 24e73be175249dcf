"""Another connection that keeps the database from being written."""

from contextlib import contextmanager

from django.db import connections


@contextmanager
def database_locked():
    other = connections.create_connection("default")
    try:
        with other.cursor() as cursor:
            if other.vendor == "sqlite":
                cursor.execute("BEGIN IMMEDIATE")
            else:
                cursor.execute(f"BEGIN; LOCK TABLE {', '.join(other.introspection.table_names())} IN EXCLUSIVE MODE")
            yield
    finally:
        other.close()
