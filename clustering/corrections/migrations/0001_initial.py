import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clustering", "0001_initial"),
        ("scraper", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("remove_stories", "Remove Stories"),
                            ("move_stories", "Move Stories"),
                            ("add_stories", "Add Stories"),
                            ("create_cluster", "Create Cluster"),
                            ("split_cluster", "Split Cluster"),
                            ("merge_clusters", "Merge Clusters"),
                            ("rename_cluster", "Rename Cluster"),
                            ("move_cluster", "Move Cluster"),
                            ("create_topic", "Create Topic"),
                            ("rename_topic", "Rename Topic"),
                            ("add_link", "Add Link"),
                            ("remove_link", "Remove Link"),
                        ],
                        max_length=20,
                    ),
                ),
                ("summary", models.TextField(help_text="What was done, with the names of the time.")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                ("details", models.JSONField(default=dict, help_text="What undo needs, by kind.")),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="corrections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "cluster",
                    models.ForeignKey(
                        help_text="Where the result can be seen.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="clustering.cluster",
                    ),
                ),
                (
                    "clusters",
                    models.ManyToManyField(
                        help_text="Every one that it touched.", related_name="corrections", to="clustering.cluster"
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        help_text="The one named or joined.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="clustering.topic",
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("membership_id", models.BigIntegerField()),
                ("main", models.BooleanField()),
                (
                    "source_id",
                    models.BigIntegerField(
                        db_index=True, help_text="The cluster that it left. None if the correction made it.", null=True
                    ),
                ),
                (
                    "parted_from_id",
                    models.BigIntegerField(help_text="The original that this reprint left behind.", null=True),
                ),
                (
                    "reason",
                    models.JSONField(
                        default=dict, help_text="A second membership's score and terms, in case it is deleted."
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="moves", to="corrections.correction"
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="moves", to="scraper.story"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Redirect",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clustering.cluster"
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="redirects",
                        to="corrections.correction",
                    ),
                ),
                (
                    "emptied",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clustering.cluster"
                    ),
                ),
            ],
        ),
    ]
