from typing import Any

from django.db import migrations


def confirm_addresses_that_get_digests(apps: Any, schema_editor: Any) -> None:
    confirmed = apps.get_model("organizer", "ConfirmedAddress")
    users = apps.get_model("auth", "User").objects.filter(profiles__channels__kind="mail").exclude(email="")
    confirmed.objects.bulk_create(confirmed(user_id=user.pk, email=user.email) for user in users.distinct())


def give_administrators_staff_status(apps: Any, schema_editor: Any) -> None:
    apps.get_model("auth", "User").objects.filter(is_superuser=True).update(is_staff=True)


class Migration(migrations.Migration):
    dependencies = [("organizer", "0002_mail_and_submissions")]

    operations = [
        migrations.RunPython(confirm_addresses_that_get_digests, migrations.RunPython.noop),
        migrations.RunPython(give_administrators_staff_status, migrations.RunPython.noop),
    ]
