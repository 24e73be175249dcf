"""Turns each cluster's read watermark into a mark for each of its stories."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def mark_stories(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    mark_model = apps.get_model("organizer", "ReadMark")
    marks, memberships = (
        mark_model.objects.using(alias),
        apps.get_model("clustering", "Membership").objects.using(alias),
    )
    defaults = dict(apps.get_model("organizer", "Preferences").objects.using(alias).values_list("user", "read_through"))
    old = list(marks.order_by("through").values_list("user", "cluster", "cluster__merged_into", "through"))
    # A cluster that was never opened itself inherits the latest watermark of one that it absorbed.
    watermarks = {(user, survivor): through for user, _, survivor, through in old if survivor}
    watermarks |= {(user, cluster): through for user, cluster, survivor, through in old if not survivor}
    marks.all().delete()
    for (user, cluster), through in watermarks.items():
        marks.bulk_create(
            mark_model(user_id=user, membership_id=pk, story_id=story, read=pk <= through)
            for pk, story in memberships.filter(cluster=cluster).order_by("pk").values_list("pk", "story")
            if (pk <= through) != (pk <= defaults.get(user, 0))
        )
    # PostgreSQL cannot alter a table that has deferred checks waiting.
    schema_editor.connection.check_constraints([mark_model._meta.db_table])


def membership_field(null: bool) -> models.ForeignKey[Any, Any]:
    return models.ForeignKey(
        "clustering.membership",
        django.db.models.deletion.DO_NOTHING,
        related_name="+",
        db_index=False,
        db_constraint=False,
        null=null,
    )


def reference_to(model: str, null: bool) -> models.ForeignKey[Any, Any]:
    return models.ForeignKey(model, django.db.models.deletion.CASCADE, related_name="+", null=null)


class Migration(migrations.Migration):
    dependencies = [("organizer", "0003_confirm_addresses_and_staff")]

    operations = [
        migrations.RemoveConstraint("readmark", "one_read_mark"),
        migrations.AlterField("readmark", "cluster", reference_to("clustering.cluster", null=True)),
        migrations.AlterField("readmark", "through", models.BigIntegerField(null=True)),
        migrations.AddField("readmark", "membership", membership_field(null=True)),
        migrations.AddField("readmark", "story", reference_to("scraper.story", null=True)),
        migrations.AddField(
            "readmark", "read", models.BooleanField(default=True, help_text="False when marked unread.")
        ),
        migrations.RunPython(mark_stories, migrations.RunPython.noop),
        migrations.RemoveField("readmark", "cluster"),
        migrations.RemoveField("readmark", "through"),
        migrations.AlterField("readmark", "membership", membership_field(null=False)),
        migrations.AlterField("readmark", "story", reference_to("scraper.story", null=False)),
        migrations.AddConstraint(
            "readmark", models.UniqueConstraint(fields=("user", "membership"), name="one_read_mark")
        ),
    ]
