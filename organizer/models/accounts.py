from django.conf import settings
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


class ConfirmedAddress(models.Model):
    """An e-mail address whose owner has opened a link sent to it. It counts while the user still has that address."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="confirmed_address"
    )
    email = models.EmailField()

    class Meta:
        verbose_name_plural = "confirmed addresses"

    def __str__(self) -> str:
        return self.email


class MailPause(models.Model):
    """Keeps a link from being mailed again at once, by any web process."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of the link's purpose and recipient.")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pause until {self.until}"
