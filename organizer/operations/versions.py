"""Which version stored the data. Migrations version the tables; the engine's FORMAT versions vectors and terms."""

from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from clustering.engine.format import FORMAT
from clustering.models import WriterState


class NewerDataError(ImproperlyConfigured):
    def __init__(self, sign: str) -> None:
        super().__init__(
            f"This data was stored by a newer version of Event Organizer ({sign}). Nothing was changed. "
            "Upgrade, or restore a backup that this version or an older one made."
        )


def needs_migrating() -> bool:
    """Raises NewerDataError if the database is ahead of this program."""
    executor = MigrationExecutor(connection)
    if unknown := executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise NewerDataError(f"it has the migration {'.'.join(max(unknown))}")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return True
    if newer := WriterState.objects.filter(format__gt=FORMAT).first():
        raise NewerDataError(f"its clusters are in format {newer.format}, not {FORMAT}")
    return False


def has_tables() -> bool:
    return "django_migrations" in connection.introspection.table_names()
