from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "clustering"

    def ready(self) -> None:
        from clustering.deletion import remove_from_clusters
        from scraper.stories.removal import deleting_stories

        deleting_stories.connect(remove_from_clusters)
