from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "clustering"

    def ready(self) -> None:
        from clustering.deletion import forget_stories
        from scraper.stories.removal import deleting_stories

        deleting_stories.connect(forget_stories)
