from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.http import HttpRequest

admin.site.unregister(User)


@admin.register(User)
class DiscreetUserAdmin(UserAdmin[User]):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Count what goes with a user, without naming their private profiles and folders."""
        _, counts, permissions_needed, protected = super().get_deleted_objects(objs, request)
        return [str(user) for user in objs], counts, permissions_needed, protected
