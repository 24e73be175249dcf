"""The search index. Its tables have no models: clustering/search/ reads and writes them with SQL."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ENTRY_COLUMNS = """
    story_id bigint UNIQUE, checksum bigint NOT NULL, language text NOT NULL, title text NOT NULL, opening text NOT NULL
"""
STATEMENTS = {
    "sqlite": [
        f"CREATE TABLE search_entry (key integer PRIMARY KEY, {ENTRY_COLUMNS})",
        """CREATE VIRTUAL TABLE search_terms
           USING fts5(terms, content='', columnsize=0, tokenize="ascii tokenchars '.,'")""",
        # Fewer, larger segments are written and merged, which makes an import cheaper.
        """INSERT INTO search_terms (search_terms, rank)
           VALUES ('hashsize', 16777216), ('automerge', 8), ('crisismerge', 24)""",
    ],
    "postgresql": [
        f"CREATE TABLE search_entry (key bigint PRIMARY KEY, {ENTRY_COLUMNS})",
        "CREATE TABLE search_terms (key bigint PRIMARY KEY, pairs bytea NOT NULL, terms tsvector NOT NULL, overflow text)",
        # Compressing a tsvector saves little, and slows both imports and phrases.
        "ALTER TABLE search_terms ALTER terms SET STORAGE EXTERNAL, ALTER pairs SET STORAGE PLAIN",
        "CREATE INDEX search_terms_index ON search_terms USING gin (terms)",
    ],
}


def create_tables(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("CREATE TABLE search_language (code text PRIMARY KEY)")
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop_tables(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for table in ("search_terms", "search_entry", "search_language"):
        editor.execute(f"DROP TABLE {table}")


class Migration(migrations.Migration):
    dependencies = [("clustering", "0001_initial")]
    operations = [migrations.RunPython(create_tables, drop_tables)]
