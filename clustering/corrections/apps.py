from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CorrectionsConfig(AppConfig):
    name = "clustering.corrections"

    def ready(self) -> None:
        from clustering.corrections.editors import create_editors_group

        post_migrate.connect(create_editors_group, sender=self)
