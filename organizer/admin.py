from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse

from organizer.accounts.credentials import what_ended
from organizer.accounts.passwords import has_password

# The one group is the editor role, which would stop working if it were renamed or deleted.
admin.site.unregister([User, Group])


@admin.register(User)
class GuardedUserAdmin(UserAdmin[User]):
    """Administrators cannot delete or demote themselves here, so one always remains."""

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["is_active", "is_staff", "is_superuser"] if obj == request.user else []

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        before = self.get_object(request, id)
        response = super().user_change_password(request, id, form_url)
        if before and has_password(before) and not User.objects.filter(pk=before.pk, password=before.password).exists():
            self.message_user(request, what_ended("Their"))
        return response

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Count what goes with a user, without naming their private profiles and folders."""
        _, counts, permissions_needed, protected = super().get_deleted_objects(objs, request)
        return [str(user) for user in objs], counts, permissions_needed, protected
