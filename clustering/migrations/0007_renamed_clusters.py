from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clustering", "0006_storylines"),
        ("scraper", "0005_changing_links"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(condition=models.Q(("renamed", True)), fields=["id"], name="renamed_clusters"),
        ),
    ]
