"""Which tables are this application's, in a database that it may share with others."""

from django.apps import apps
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from clustering.search.index import TABLES as SEARCH_TABLES
from organizer.operations.backups.tables import stored_models


def own_tables() -> set[str]:
    """Those of this version, and of the older or newer one that last ran here.

    Raises if another application has tables with the names that this one needs.
    """
    present = set(connection.introspection.table_names())
    named_alike = present & {"django_migrations", *SEARCH_TABLES, *(model._meta.db_table for model in stored_models())}
    installed = {app.label for app in apps.get_app_configs()}
    migrated = {app for app, _ in MigrationRecorder(connection).applied_migrations()}
    # A first migration that was interrupted has come to some of these apps, and to no other.
    is_ours = {"scraper", "clustering"} <= migrated or ("django_migrations" in present and migrated <= installed)
    if named_alike and not is_ours:
        raise CommandError(
            f"Another application has tables here with names that Event Organizer needs "
            f"({', '.join(sorted(named_alike))}). Nothing was changed. Use another database."
        )
    if "django_content_type" not in present:
        return named_alike
    with connection.cursor() as cursor:
        cursor.execute("SELECT app_label, model FROM django_content_type")
        return named_alike | present & {f"{app}_{model}" for app, model in cursor.fetchall() if app in installed}


def other_sqlite_tables() -> set[str]:
    with connection.cursor() as cursor:
        # SQLite's statistics and the parts of a full-text table belong to no application.
        cursor.execute(
            r"""SELECT name FROM pragma_table_list
                WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"""
        )
        return {name for (name,) in cursor.fetchall()} - own_tables()
