import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scraper", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Cluster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "topic_fixed",
                    models.BooleanField(db_default=False, default=False, help_text="An editor chose the topic."),
                ),
                ("language", models.CharField(blank=True, max_length=12)),
                ("headline", models.TextField()),
                ("renamed", models.BooleanField(default=False, help_text="An editor chose the headline, so it stays.")),
                ("extract", models.TextField(blank=True)),
                ("extract_outlet", models.CharField(blank=True, max_length=200)),
                ("terms", models.JSONField(default=list)),
                ("leading_outlets", models.JSONField(default=list)),
                (
                    "outlet_count",
                    models.PositiveIntegerField(default=0, help_text="Independent outlets: reprints do not count."),
                ),
                ("story_count", models.PositiveIntegerField(default=0, help_text="Reprints included.")),
                ("reprint_count", models.PositiveIntegerField(default=0)),
                ("first_published", models.DateTimeField()),
                ("last_published", models.DateTimeField(db_index=True)),
                (
                    "rank",
                    models.FloatField(
                        db_index=True, help_text="Outlets and freshness in one number that does not age."
                    ),
                ),
                (
                    "continues",
                    models.ForeignKey(
                        db_index=False,
                        help_text="The full cluster whose overflow this is.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="continuations",
                        to="clustering.cluster",
                    ),
                ),
                (
                    "first_report",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="The earliest story.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="scraper.story",
                    ),
                ),
                (
                    "headline_story",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="The central story, which gives the headline and the extract.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="scraper.story",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="absorbed",
                        to="clustering.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("generation", models.BigIntegerField(primary_key=True, serialize=False)),
                ("clusters", models.JSONField()),
                ("counted", models.BinaryField(default=b"", help_text="The batch's part of the term counts.")),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("generation", models.BigIntegerField(primary_key=True, serialize=False)),
                ("counts", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="KeepTogether",
            fields=[
                (
                    "story",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="keep_together",
                        serialize=False,
                        to="scraper.story",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "renamed",
                    models.BooleanField(
                        db_default=False, default=False, help_text="An editor chose the name, so it stays."
                    ),
                ),
                (
                    "curated",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="An editor made or named it, or moved a cluster in or out. The engine never merges it away.",
                    ),
                ),
                ("subject", models.CharField(default="other", help_text="A key of SUBJECTS.", max_length=20)),
                ("cluster_count", models.PositiveIntegerField(default=0, help_text="Merged clusters do not count.")),
                ("first_published", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_published", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "rank",
                    models.FloatField(db_default=0, default=0, help_text="Its best cluster's, raised by their number."),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="clustering.topic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WriterState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "generation",
                    models.BigIntegerField(default=0, help_text="Rises with every batch and every correction."),
                ),
                ("last_cluster_id", models.BigIntegerField(default=0, help_text="Ids are never used twice.")),
                (
                    "format",
                    models.PositiveIntegerField(
                        default=0, help_text="Of the stored centroids and counts; 0 before any."
                    ),
                ),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("held_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Centroid",
            fields=[
                (
                    "cluster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="centroid",
                        serialize=False,
                        to="clustering.cluster",
                    ),
                ),
                ("last_day", models.FloatField(db_index=True, help_text="Of its newest story, in days since 1970.")),
                ("record", models.BinaryField(help_text="A clustering.engine.centroids.CENTROID.")),
                ("fingerprints", models.BinaryField(help_text="One for each story that is not a reprint.")),
            ],
        ),
        migrations.CreateModel(
            name="StaleCluster",
            fields=[
                (
                    "cluster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="clustering.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeepApart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clustering.cluster"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clustering.cluster"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("cause", "Cause"),
                            ("effect", "Effect"),
                            ("earlier", "Earlier"),
                            ("later", "Later"),
                            ("same_day", "Same day"),
                            ("same_people", "Same people or organisation"),
                            ("same_place", "Same place"),
                            ("similar", "Similar subject"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "suppressed",
                    models.BooleanField(default=False, help_text="Hides the pair's automatic link, whatever its kind."),
                ),
                ("note", models.CharField(blank=True, help_text="Shown as the evidence.", max_length=300)),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links_from", to="clustering.cluster"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links_to", to="clustering.cluster"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="cluster",
            name="topic",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="clusters",
                to="clustering.topic",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("main", models.BooleanField(default=True)),
                ("published", models.DateTimeField(help_text="The story's, copied so that timelines need no join.")),
                ("score", models.FloatField(help_text="None for the story that opened the cluster.", null=True)),
                ("terms", models.JSONField(default=list, help_text="The shared terms that decided it.")),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="clustering.cluster"
                    ),
                ),
                (
                    "reprint_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scraper.story",
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="scraper.story"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("reprint_of__isnull", False)),
                        fields=["reprint_of"],
                        name="reprint_of_where_set",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("main", True)), fields=("story",), name="one_main_cluster"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TopicCentroid",
            fields=[
                (
                    "topic",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="clustering.topic",
                    ),
                ),
                ("running", models.BooleanField(help_text="It has more than one cluster.")),
                ("last_day", models.FloatField()),
                ("record", models.BinaryField(help_text="A clustering.engine.topics.records.TOPIC.")),
            ],
            options={
                "indexes": [models.Index(fields=["running", "last_day"], name="topic_candidates")],
            },
        ),
        migrations.AddIndex(
            model_name="topic",
            index=models.Index(fields=["subject", "last_published"], name="topic_by_subject"),
        ),
        migrations.AddIndex(
            model_name="topic",
            index=models.Index(condition=models.Q(("cluster_count__gt", 1)), fields=["rank"], name="running_topics"),
        ),
        migrations.AddIndex(
            model_name="topic",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)), fields=["merged_into"], name="merged_topics"
            ),
        ),
        migrations.AddIndex(
            model_name="topic",
            index=models.Index(condition=models.Q(("curated", True)), fields=["id"], name="curated_topics"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)), fields=["merged_into"], name="merged_into_where_set"
            ),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                condition=models.Q(("continues__isnull", False)), fields=["continues"], name="continues_where_set"
            ),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(fields=["language", "rank"], name="cluster_by_language"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(fields=["outlet_count"], name="cluster_by_outlets"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                fields=["topic", "merged_into", "first_published", "last_published", "rank"], name="topic_thread"
            ),
        ),
    ]
