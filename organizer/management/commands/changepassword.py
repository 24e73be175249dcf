from typing import Any

from django.contrib.auth.management.commands import changepassword


class Command(changepassword.Command):
    help = "Set a user's password."

    def handle(self, *args: Any, **options: Any) -> str:
        done = super().handle(*args, **options)
        return f"{done}. If it replaces one, their earlier sessions, API tokens and feed addresses no longer work."
