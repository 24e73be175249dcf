from django.db import connection
from django.db.migrations.loader import MigrationLoader

from organizer.accounts.preferences import save_preferences
from organizer.reading.read_state import ReadState, read_states
from organizer.reading.watermarks import latest_watermark
from organizer.visibility.mutes import Mutes
from tests.organizer.news import event, merge, report


def test_watermarks_become_marks_on_stories_that_say_the_same(transactional_db, reader):
    old, marked_unread = event("Old", 2), event("Marked unread", 2)
    save_preferences(reader, read_through=latest_watermark())
    grown, absorbed = event("Grown", 2), event("Absorbed", 3)
    through = latest_watermark()
    report(grown, "Later")
    survivor, unopened = event("Survivor"), event("Unopened")
    merge(absorbed, survivor)
    loader = MigrationLoader(connection)
    [key] = [key for key in loader.graph.nodes if key[1].endswith("read_marks_by_story")]
    migration, before = loader.graph.nodes[key], loader.project_state(key, at_end=False)
    with connection.schema_editor() as editor:
        migration.unapply(before.clone(), editor)
    for cluster, watermark in [(marked_unread, 0), (grown, through), (absorbed, through)]:
        before.apps.get_model("organizer", "ReadMark").objects.create(
            user_id=reader.pk, cluster_id=cluster.pk, through=watermark
        )

    with connection.schema_editor() as editor:
        migration.apply(before, editor)

    states = read_states(reader, [each.pk for each in (old, marked_unread, grown, survivor, unopened)], Mutes())
    assert states == {old.pk: ReadState(2, 0), grown.pk: ReadState(2, 1), survivor.pk: ReadState(3, 1)}
