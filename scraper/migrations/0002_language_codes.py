"""Gives stories and sources that were stored earlier the language codes that new ones get."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Case, Value, When

# Regions and capitals were never stored, so only these codes change.
NEW_CODES = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "mul": "", "zxx": ""}


def replace_codes(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # One statement for all codes, because no index covers the language and the archive may be large.
    new_code = Case(*(When(language=old, then=Value(new)) for old, new in NEW_CODES.items()))
    for name in ("Source", "Story"):
        rows = apps.get_model("scraper", name).objects.using(editor.connection.alias)
        rows.filter(language__in=NEW_CODES).update(language=new_code)


class Migration(migrations.Migration):
    dependencies = [("scraper", "0001_initial")]
    operations = [migrations.RunPython(replace_codes, migrations.RunPython.noop)]
