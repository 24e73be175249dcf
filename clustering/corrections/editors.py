"""The permission that corrections need, and the group of users who have it."""

from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import PermissionDenied

EDITORS = "Editors"
PERMISSION = "clustering.change_cluster"


def require_editor(user: User) -> None:
    if not user.has_perm(PERMISSION):
        raise PermissionDenied("Only editors may correct. An administrator can give you that role.")


def create_editors_group(using: str, **_: object) -> None:
    """This runs after migrating instead of in a migration, because Django creates the permissions only then."""
    app_label, codename = PERMISSION.split(".")
    group, _created = Group.objects.using(using).get_or_create(name=EDITORS)
    group.permissions.add(*Permission.objects.using(using).filter(content_type__app_label=app_label, codename=codename))
