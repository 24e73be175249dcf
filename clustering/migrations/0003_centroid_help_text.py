from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clustering", "0002_search_index"),
    ]

    operations = [
        migrations.AlterField(
            model_name="centroid",
            name="record",
            field=models.BinaryField(help_text="The engine's CENTROID record."),
        ),
    ]
