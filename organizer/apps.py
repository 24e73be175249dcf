from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import pre_save


class OrganizerConfig(AppConfig):
    name = "organizer"

    def ready(self) -> None:
        from organizer.accounts.credentials import end_credentials_on_change
        from organizer.accounts.roles import keep_administrator_whole

        # Django's admin and commands save users too, so these rules hang on the model and not on our own views.
        pre_save.connect(end_credentials_on_change, settings.AUTH_USER_MODEL)
        pre_save.connect(keep_administrator_whole, settings.AUTH_USER_MODEL)
