from typing import Any

from django.db import migrations
from django.db.models import F, Max, OuterRef, Subquery


def fill_rows(apps: Any, schema_editor: Any) -> None:
    """Earlier judgements are taken to be on their clusters as these stand now."""
    model = apps.get_app_config("organizer").get_model
    memberships = apps.get_model("clustering", "Membership").objects
    through = memberships.aggregate(last=Max("pk", default=0))["last"]
    main_cluster = memberships.filter(story=OuterRef("story"), main=True).values("cluster")
    model("Example").objects.update(cluster=Subquery(main_cluster), through=through)
    for placement in model("Placement").objects.filter(kind="hidden").select_related("cluster"):
        own = memberships.filter(cluster=placement.cluster.merged_into_id or placement.cluster_id, main=True)
        placement.stories, placement.through = list(own.values_list("story", flat=True)), through
        placement.save()
    model("Watch").objects.update(since=F("checked_through"))
    name = model("Profile").objects.filter(pk=OuterRef("profile")).order_by().values("name")
    model("FolderItem").objects.exclude(profile=None).update(title=Subquery(name))


class Migration(migrations.Migration):
    dependencies = [("organizer", "0005_anchors_and_judgements")]

    operations = [migrations.RunPython(fill_rows, migrations.RunPython.noop)]
