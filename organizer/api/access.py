"""Who may call a route. These run before its body is read."""

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from organizer.accounts.api_tokens import user_of
from organizer.accounts.roles import role_of
from organizer.models import Role


class UserToken(HttpBearer):
    """Each class is a security scheme of the OpenAPI schema."""

    openapi_description = "Any user"
    roles: tuple[Role, ...] = ()
    admits_visitors = False

    def __call__(self, request: HttpRequest) -> User | AnonymousUser:
        user: User | AnonymousUser | None = super().__call__(request)
        if user is None:
            if not (self.admits_visitors and settings.ORGANIZER_PUBLIC):
                raise HttpError(401, "Send a token in the header “Authorization: Bearer TOKEN”.")
            user = AnonymousUser()
        request.user = user
        return user

    def authenticate(self, request: HttpRequest, token: str) -> User:
        user = user_of(token.strip())
        if user is None:
            raise HttpError(401, "This token is unknown or revoked. Make a new one under Preferences.")
        if self.roles and role_of(user) not in self.roles:
            raise HttpError(403, f"This takes the {' or '.join(self.roles)} role. An administrator can grant it.")
        return user


class TokenUnlessPublic(UserToken):
    openapi_description = "Any user, and visitors if the site is public"
    admits_visitors = True


class EditorToken(UserToken):
    openapi_description = "Editors and administrators"
    roles = (Role.EDITOR, Role.ADMINISTRATOR)


class AdministratorToken(UserToken):
    openapi_description = "Administrators"
    roles = (Role.ADMINISTRATOR,)


ANY_USER = UserToken()
SHARED_NEWS = TokenUnlessPublic()
EDITORS = EditorToken()
ADMINISTRATORS = AdministratorToken()
