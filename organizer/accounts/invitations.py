import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from organizer.accounts.roles import set_role
from organizer.accounts.token_hashes import hash_token
from organizer.models import Invitation

LIFETIME = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("pk")


def invite(name: str, role: str) -> str:
    """Returns the link's token. Only its hash is stored, so it cannot be shown again."""
    token = secrets.token_urlsafe(32)
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
    Invitation.objects.create(digest=hash_token(token), name=name, role=role, expires_at=timezone.now() + LIFETIME)
    return token


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(digest=hash_token(token)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Save the new user with the invited role. False when someone used the link first."""
    spent, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if spent:
        user.save()
        set_role(user, invitation.role)
    return bool(spent)
