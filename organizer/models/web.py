from django.db import models


class Submission(models.Model):
    """A form that was sent, with the answer that a repeat of it gets."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of all that the form sent.")
    answer = models.TextField(blank=True, help_text="Encrypted. Empty while the form is being carried out.")
    sender = models.CharField(max_length=64, blank=True, help_text="The browser whose next form ends this one.")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Submission {self.digest}"
