"""The three roles, in terms of Django's users and groups."""

from typing import Any

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import transaction

from clustering.corrections.editors import EDITORS
from organizer.models import Role


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    return Role.EDITOR if any(group.name == EDITORS for group in user.groups.all()) else Role.READER


@transaction.atomic
def set_role(user: User, role: str, active: bool = True) -> None:
    if role != Role.ADMINISTRATOR or not active:
        keep_an_administrator(without=user)
    user.is_staff = user.is_superuser = role == Role.ADMINISTRATOR
    user.is_active = active
    user.save(update_fields=["is_staff", "is_superuser", "is_active"])
    editors = Group.objects.get(name=EDITORS)
    if role == Role.EDITOR:
        user.groups.add(editors)
    else:
        user.groups.remove(editors)


def keep_administrator_whole(instance: User, **signal: Any) -> None:
    """Django's admin, which has the sources, admits staff only."""
    if instance.is_superuser:
        instance.is_staff = True


def keep_an_administrator(without: User) -> None:
    """Refuses to lose the last administrator. Call it in the transaction that deletes or demotes `without`."""
    administrators = User.objects.select_for_update().filter(is_superuser=True, is_active=True)
    if list(administrators) == [without]:
        raise ValidationError(f"{without} is the only administrator. Make someone else one first.")


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()
