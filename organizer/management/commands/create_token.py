from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from organizer.accounts.api_tokens import issue_token
from organizer.accounts.roles import needs_administrator, set_role
from organizer.models import Role


class Command(BaseCommand):
    help = "Print a new API token for a user."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the user's name")
        parser.add_argument("--create-user", action="store_true", help="first make a reader of that name, if none")
        parser.add_argument("--role", choices=Role.values, help="give the user this role; posting stories takes editor")

    def handle(self, *args: Any, name: str, create_user: bool, role: str | None, **options: Any) -> None:
        if role == Role.ADMINISTRATOR and needs_administrator():
            self.stderr.write(f"As there is now an administrator, set-up is over. To sign in: changepassword {name}")
        try:
            with transaction.atomic():
                user = _find_user(name, create_user)
                if role:
                    set_role(user, role)
                token = issue_token(user, "Made with create_token")
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        self.stdout.write(token)


def _find_user(name: str, create: bool) -> User:
    user = User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
    if user is None:
        if not create:
            raise CommandError(f"There is no user named {name!r}. Add --create-user to make one.")
        user = User(username=name)
        user.set_unusable_password()
        user.full_clean()
        user.save()
    if not user.is_active:
        raise CommandError(f"{user} may not sign in, so a token would not work.")
    return user
