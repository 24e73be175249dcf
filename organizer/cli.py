"""The entry point behind both `manage.py` and `event-organizer`."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import Error, connection

from organizer.config.logs import without_secrets
from scraper.database.outages import is_outage

# Django's own commands that can write, and do not ask for an up-to-date database.
UNGUARDED_WRITERS = {"migrate", "flush", "loaddata", "clearsessions", "remove_stale_contenttypes"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    try:
        django.setup()
        if sys.argv[1:] and not {"-h", "--help"} & set(sys.argv):
            _prepare_database(sys.argv[1])
        execute_from_command_line()
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    except Error as error:
        # Other database errors are bugs, so they keep their traceback.
        if not is_outage(error):
            raise
        sys.exit(_explain(error))


def _prepare_database(command: str) -> None:
    """A command asks for an up-to-date database by setting Django's `requires_migrations_checks`."""
    from organizer.operations.database_checks import check_database
    from organizer.operations.upgrading import migrate_if_needed
    from organizer.operations.versions import needs_migrating

    app = get_commands().get(command)
    if command in UNGUARDED_WRITERS:
        check_database()
        needs_migrating()
    elif app and load_command_class(app, command).requires_migrations_checks:
        migrate_if_needed()


def _explain(error: Error) -> str:
    cause = without_secrets(" ".join(str(error).split()))
    if connection.vendor == "sqlite":
        return f"Cannot use the database {settings.DATABASES['default']['NAME']}: {cause}."
    return f"DATABASE_URL: cannot use the database: {cause}"
