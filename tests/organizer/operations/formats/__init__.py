"""Backups of the sample as each released format stored it, with a list of what they held. They are never remade.

To add the present format's: python -m tests.organizer.operations.formats NAME
"""

import json
import zipfile
from pathlib import Path

from tests.organizer.operations.installations import holdings, run_python, succeed

FOLDER = Path(__file__).parent
SAVED = sorted(FOLDER.glob("*.zip"))
HOLDINGS = "holdings.json"

JOINS_OLD_CLUSTERS = """
newest = sample.Cluster.objects.latest("pk").pk
last = sample.Membership.objects.latest("pk").pk
sample.import_wave(3)
print(sample.Membership.objects.filter(pk__gt=last, cluster__lte=newest).count())
"""


def assert_whole(installation, saved):
    """Later formats may add tables, rows and fields, but every stored value is still there and still works."""
    with zipfile.ZipFile(saved) as archive:
        before = json.loads(archive.read(HOLDINGS))
    after = holdings(installation)

    for table, rows in before["tables"].items():
        now = {row["pk"]: row["fields"] for row in after["tables"][table]}
        for row in rows:
            assert row["fields"].items() <= now[row["pk"]].items(), table
    assert set(after["found"]) == set(before["found"])
    assert after["secret_key"] == before["secret_key"]
    assert int(run_python(installation, JOINS_OLD_CLUSTERS)) > 0
    assert '"cluster":null' not in succeed(installation, "export_stories").replace(" ", "")
