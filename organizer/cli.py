"""The entry point behind both `manage.py` and `event-organizer`."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    try:
        django.setup()
        if _needs_database(sys.argv[1:]):
            from organizer.schema import migrate_if_needed

            migrate_if_needed()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()


def _needs_database(arguments: list[str]) -> bool:
    """A command asks for an up-to-date database by setting Django's `requires_migrations_checks`."""
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    app = get_commands().get(arguments[0])
    return app is not None and load_command_class(app, arguments[0]).requires_migrations_checks
