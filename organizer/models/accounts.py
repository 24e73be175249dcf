from django.db import models


class Role(models.TextChoices):
    READER = "reader"
    EDITOR = "editor"
    ADMINISTRATOR = "administrator"


class Invitation(models.Model):
    """A link that makes one account. Only the hash of its token is stored."""

    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField("who it is for", max_length=100, blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.READER)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name or "Unnamed invitation"
